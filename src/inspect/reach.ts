import type { Finding, Inspection, SessionItem } from '../core/inspection.js';
import type { Reach } from '../core/reach.js';
import type { StatedEntry } from '../harness/shared/policy/entries.js';
import type { RecordedSubject } from './trials.js';

/** A reach with its file's real path, which is the same under every name that a link gives the file. */
export type LocatedReach = Reach & { location: string };

/** Whether each of a folder's own things works on one harness. `findings` include the accepted ones. */
export function judgeReach(found: Inspection, { inspector, subject, survey, trials }: RecordedSubject): LocatedReach[] {
  const { items, findings } = found;
  const sightings = inspector.witness?.sightings(survey, trials, findings) ?? [];
  const sighted = (own: Reach): Reach[] => {
    const seen = sightings.filter((one) => isSame(one, own));
    return seen.length > 0 && own.state !== 'fails' && own.state !== 'not used' ? seen : [own];
  };
  const denying = inspector.policy(survey, subject, []).filter(({ kind }) => kind === 'deny');
  const rules = denying.map((entry) => denyRuleReach(entry, denying, findings));
  // A harness may read a file for other settings, and pass over all of its rules.
  const outsidePolicy = sightings.filter((one) => one.kind === 'deny' && !rules.some((rule) => isSame(rule, one)));
  return [...items.flatMap((item) => itemReach(item, found)), ...rules]
    .flatMap(sighted)
    .concat(outsidePolicy)
    .map((reach) => ({ ...reach, location: subject.locate(reach.file) ?? reach.file }));
}

const isSame = (a: Reach, b: Reach): boolean => a.kind === b.kind && a.file === b.file && a.name === b.name;

const ruleFaults: Finding['code'][] = ['rule-ineffective', 'setting-skipped'];

function denyRuleReach(entry: StatedEntry, all: StatedEntry[], findings: Finding[]): Reach {
  const { name, file, line } = entry;
  const isAloneOnLine = all.every((other) => other === entry || other.file !== file || other.line !== line);
  const isOnRule = (one: Finding) =>
    ruleFaults.includes(one.code) && one.line === line && (one.subject === name || isAloneOnLine);
  const fault = findings.find((one) => one.file === file && (one.code === 'settings-dropped' || isOnRule(one)));
  return { kind: 'deny', name, file, ...(fault ? failing(fault) : { state: 'not checked' }) };
}

/** With one of these faults the model gets a file's name or a part of its text, and not all that was written. */
const lossyFaults: Finding['code'][] = ['instructions-cut', 'not-loaded', 'description-lost', 'front-matter-invalid'];

const failing = ({ message }: Finding) => ({ state: 'fails', reason: message }) as const;

function itemReach(item: SessionItem, { items, findings }: Inspection): Reach | [] {
  const { name, file, state, reason } = item;
  if (file === null || item.kind === 'agent' || item.kind === 'tool') return [];
  const kind = item.kind === 'command' ? 'skill' : item.kind;
  const own = { kind, name: kind === 'instructions' ? file : name, file, ...(reason && { reason }) } as const;
  const isProse = kind === 'skill' || kind === 'instructions';
  const faults = findings.filter((finding) => (isProse ? finding.file === file : mayExplain(finding, item, items)));
  if (state === 'not checked') return { ...own, state };
  if (state === 'ignored' || state === 'not offered')
    return { ...own, state: faults.length > 0 ? 'fails' : 'not used' };
  const loss = isProse && faults.find(({ code }) => lossyFaults.includes(code));
  if (loss) return { ...own, ...failing(loss) };
  if (state === 'on demand') return { ...own, state: isProse ? state : 'not checked' };
  return { ...own, state: 'works' };
}

const fileFaults: Finding['code'][] = ['settings-dropped', 'plugin-failed', 'misplaced'];

/** Whether a finding may be why a hook or a server is lost. The same file holds other settings too. */
function mayExplain({ code, file, subject }: Finding, item: SessionItem, items: SessionItem[]): boolean {
  const isInFile = file === item.file;
  if (isInFile && fileFaults.includes(code)) return true;
  if (isInFile && code === 'shadowed' && item.kind === 'server' && item.state === 'ignored') return true;
  if (item.kind === 'server')
    return isInFile && (subject.split('.').includes(item.name) || `:${item.name}`.endsWith(`:${subject}`));
  if (item.state === 'not offered') return isInFile && code === 'hook-disabled';
  const isInScript = items.every((other) => other.file !== file);
  return (isInFile && code === 'setting-skipped') || (code.startsWith('hook-') && (isInFile || isInScript));
}
