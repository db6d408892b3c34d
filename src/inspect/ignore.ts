import path from 'node:path';
import type { FindingCode } from '../core/finding-codes.js';
import type { IgnoredFinding, IgnoreEntry, Inspection, RatedFinding } from '../core/inspection.js';
import type { Survey } from '../harness/inspector.js';
import {
  fromTop,
  isInEmptySubmodule,
  isInHome,
  isOutside,
  resolveFrom,
  type Start,
  type Subject,
} from '../harness/subject.js';
import { unique } from '../support/json.js';
import { expandBraces, fixedPart, matching } from '../support/path-pattern.js';

/** Makes a test of whether an entry's glob names a file or a folder above it. The home needs a glob under `~/`. */
function makeFileTest(where: Start, { file: glob, at }: IgnoreEntry): (file: string) => boolean {
  if (!glob) return () => true;
  const tests = [matching(glob), matching(`${glob}/**`)];
  const folder = `/${path.posix.dirname(fromTop(where, at.file))}`;
  return (file) => {
    if (isInHome(file) !== isInHome(glob)) return false;
    const isElsewhere = isInHome(file) || path.isAbsolute(file);
    const fromFolder = isElsewhere ? file : path.posix.relative(folder, `/${fromTop(where, file)}`);
    return tests.some((test) => test(fromFolder));
  };
}

function makeFindingTest(where: Start, entry: IgnoreEntry): (finding: RatedFinding) => boolean {
  const namesFile = makeFileTest(where, entry);
  return ({ code, file, subject }) => code === entry.code && subject === (entry.subject ?? subject) && namesFile(file);
}

/** Sets aside the findings that the list accepts. The first entry that matches gives the reason. */
export function applyIgnoreList(all: RatedFinding[], entries: IgnoreEntry[], where: Start) {
  const tests = entries.map((entry) => ({ entry, matches: makeFindingTest(where, entry) }));
  const findings: RatedFinding[] = [];
  const ignored: IgnoredFinding[] = [];
  for (const finding of all) {
    const entry = tests.find(({ matches }) => matches(finding))?.entry;
    if (entry) ignored.push({ ...finding, reason: entry.reason ?? null, ignoredBy: entry.at });
    else findings.push(finding);
  }
  return { findings, ignored };
}

/** What one inspection shows of an entry. It is `unrelated` if the harness has no such check or reads no such file. */
export interface EntryUse {
  entry: IgnoreEntry;
  use: 'matched' | 'unmatched' | 'not checked' | 'unrelated';
}

/** What one inspection looked at. */
export interface CheckCoverage extends Pick<Inspection, 'findings' | 'items'> {
  subject: Subject;
  survey: Survey;
  checkOf(code: FindingCode): 'made' | 'not made' | 'none';
}

export const usesOf = (entries: IgnoreEntry[], coverage: CheckCoverage): EntryUse[] =>
  entries.map((entry) => ({ entry, use: useOf(entry, coverage) }));

/** A file with one of these faults may have others that don't show until it is mended. */
const hidingCodes: FindingCode[] = [
  'settings-dropped',
  'front-matter-invalid',
  'not-loaded',
  'misplaced',
  'plugin-failed',
];

function useOf(entry: IgnoreEntry, { subject, survey, findings, items, checkOf }: CheckCoverage): EntryUse['use'] {
  if (findings.some(makeFindingTest(subject, entry))) return 'matched';
  const check = checkOf(entry.code);
  if (check === 'none') return 'unrelated';
  if (check === 'not made' || reachesOutside(entry, subject)) return 'not checked';
  const isNamed = makeFileTest(subject, entry);
  const unseen = [
    ...findings.filter(({ code }) => code !== entry.code && hidingCodes.includes(code)),
    ...items.filter(({ state }) => state === 'not checked'),
    // An import shows only where its file is in the first request.
    ...items.filter(
      ({ kind, state }) => entry.code === 'import-broken' && kind === 'instructions' && state !== 'offered',
    ),
  ];
  if (unseen.some(({ file }) => file !== null && isNamed(file))) return 'not checked';
  const isForOthers = subject.files.some(isNamed) && ![...survey.texts.keys()].some(isNamed);
  return entry.file && isForOthers ? 'unrelated' : 'unmatched';
}

/** Whether an entry may be about files outside the inspected folder, or in a submodule that is not checked out. */
function reachesOutside({ file: glob, at }: IgnoreEntry, subject: Subject): boolean {
  return expandBraces(glob ?? '**').some((one) => {
    if (isInHome(one)) return !subject.hasHome;
    const start = resolveFrom(subject, path.posix.dirname(at.file), fixedPart(one) || '.');
    return isOutside(start) || isInEmptySubmodule(subject, `${start}/`);
  });
}

/** The entries that match nothing: some target looked, none found a match, and none had to leave the check out. */
export function unusedEntries(targets: { entryUses?: EntryUse[] }[]): IgnoreEntry[] {
  const all = targets.flatMap(({ entryUses = [] }) => entryUses);
  const entriesWith = (...uses: EntryUse['use'][]) =>
    all.flatMap(({ entry, use }) => (uses.includes(use) ? entry : []));
  const spared = new Set(entriesWith('matched', 'not checked'));
  return unique(entriesWith('unmatched')).filter((entry) => !spared.has(entry));
}
