import path from 'node:path';
import { blankRow, type Row } from '../core/row.js';
import type { Inspector, Survey } from '../harness/inspector.js';
import { inCell, statIn } from '../harness/subject.js';
import { limits } from '../matrix/schema/limits.js';
import { UsageError } from '../support/errors.js';
import { formatSize } from '../support/size.js';
import { listSome } from '../support/text.js';
import type { Checkout } from './checkout/checkout.js';
import { CopyPlan, type DiskFile } from './copy-plan.js';

/** A row that starts in a copy of the checkout, and what the copy lacks. */
export interface CheckoutCopy {
  row: Row;
  notChecked: string[];
  /** Whether the copy has a file or folder. */
  has(file: string): boolean;
}

interface CopyOptions {
  /** Matches prose that can name a program, and so is left out of a copy without programs. */
  activeProse?: RegExp;
  /** File -> what stands there if the copy lacks it. */
  placeholders?: Record<string, { text: string; isIgnored: boolean }>;
}

/** No harness starts a program because of what such a file holds, unless a setting or a call sends it there. */
const isProse = (file: string): boolean => /\.(md|mdx|mdc|markdown|txt)$|\/\.(git|fd)?ignore$/i.test(file);

/** The largest file that is copied although no harness reads it. */
const largestUnread = { prose: 2_000_000, whole: 50_000_000 };

/**
 * Without programs, consent holds by construction: the copy has the folders, the prose, and the texts that probe wrote
 * itself. A file that the survey missed or misread is absent, wherever a link or an odd name puts it.
 */
export function makeCopy(
  checkout: Checkout,
  inspector: Pick<Inspector, 'places' | 'rewrite'>,
  survey: Survey,
  withPrograms: boolean,
  { activeProse, placeholders = {} }: CopyOptions = {},
): CheckoutCopy {
  const plan = planOf(checkout, survey);
  if (!withPrograms) plan.keepOnly((file) => isProse(file) && !activeProse?.test(file));
  for (const [file, text] of Object.entries(inspector.rewrite(survey, withPrograms)))
    plan.put(inCell(survey, file), typeof text === 'string' ? { text } : text);
  for (const [file, placeholder] of Object.entries(placeholders))
    if (!plan.has(inCell(survey, file))) plan.put(inCell(survey, file), placeholder);

  const inPlan = (files: string[]) => new Set(files.map((file) => plan.resolve(inCell(survey, file))));
  const [read, added] = [inPlan([...survey.texts.keys()]), inPlan(survey.added)];
  // A large file that the survey didn't read only lies among the configuration, as a skill's data does.
  const isRead = (file: string, size: number) =>
    read.has(file) ||
    (size <= largestUnread.prose && (added.has(file) || inspector.places.configuration.test(withoutTop(file))));
  const tooLarge = overLimits(plan.diskFiles(), isRead, withPrograms ? largestUnread.whole : largestUnread.prose);
  plan.remove(tooLarge);
  const lacking = `Left out of the copy for their size, should a program need them: ${listSome(tooLarge.map(withoutTop))}.`;
  return {
    row: {
      ...blankRow,
      repo: { files: plan.fixture('workspace'), local: plan.ignoredFiles() },
      files: checkout.subject.hasHome ? { home: { from: plan.fixture('home') } } : {},
      cwd: path.posix.join('workspace', survey.start),
      trusted: true,
    },
    notChecked: withPrograms && tooLarge.length > 0 ? [lacking] : [],
    has: (file) => plan.has(inCell(survey, file)) || plan.hasFolder(inCell(survey, file)),
  };
}

const withoutTop = (file: string): string => file.slice(file.indexOf('/') + 1);

function planOf({ subject, entries }: Checkout, survey: Survey): CopyPlan {
  const plan = new CopyPlan(path.posix.join('workspace', survey.start));
  for (const { path: file, ...entry } of entries)
    plan.set(
      `workspace/${file}`,
      'target' in entry ? { ...entry, target: path.posix.join('workspace', entry.target) } : entry,
    );
  for (const file of survey.added) {
    const [location, stats] = [subject.locate(file), statIn(subject, file)];
    if (location === undefined || !stats?.isFile()) continue;
    const isExecutable = Boolean(stats.mode & 0o100);
    plan.put(inCell(survey, file), { location, size: stats.size, isExecutable, isIgnored: true });
  }
  return plan;
}

/** Picks the files to leave out of the copy. The files that a harness reads are kept first, then the smallest. */
function overLimits(
  files: [string, DiskFile][],
  isRead: (file: string, size: number) => boolean,
  largest: number,
): string[] {
  const ranked = files
    .map(([file, { size }]) => ({ file, size, isNeeded: isRead(file, size) }))
    .sort((a, b) => Number(b.isNeeded) - Number(a.isNeeded) || a.size - b.size);
  const needed = ranked.filter(({ isNeeded }) => isNeeded);
  let [count, bytes] = [0, 0];
  return ranked.flatMap(({ file, size, isNeeded }) => {
    const fits = count < limits.fixtureFiles && bytes + size <= limits.fixtureBytes;
    if (fits && (isNeeded || size <= largest)) {
      [count, bytes] = [count + 1, bytes + size];
      return [];
    }
    if (!isNeeded || !isProse(file)) return file;
    const biggest = needed.at(-1) ?? { file, size };
    throw new UsageError(
      `The configuration is over the limit of ${limits.fixtureFiles} files or ${formatSize(limits.fixtureBytes)}. It has ${needed.length} files, and the largest is ${withoutTop(biggest.file)}, at ${formatSize(biggest.size)}.`,
    );
  });
}
