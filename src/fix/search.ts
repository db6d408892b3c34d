import { digestOf, groupBy, sha256 } from '../support/json.js';
import type { Draft, Staged } from './draft.js';
import { type Fix, fixesIn, type Outcome } from './fixes.js';
import { Refusal } from './refusal.js';
import { judgeFixes, type Objection, type Verdict } from './verdict.js';

export interface Prover {
  stage(base: Draft, fixes: Fix[]): Staged<Fix>;
  /** Inspects the folder with a draft laid over it. It is refused if it may not or can't be inspected. */
  inspect(draft: Draft): Promise<Outcome | Refusal>;
}

export interface Proof {
  outcome: Outcome;
  /** Each fix that holds, with the real paths of the files that it changes. */
  proved: Map<Fix, string[]>;
  /** The fixes of the findings that remain. */
  refused: Map<Fix, Refusal>;
}

type Step = Pick<Proof, 'outcome' | 'proved'>;

/** The most steps that one search takes, and the most fixes in a row that may be needed before the first of them holds. */
const most = { steps: 100, inChain: 5 };

/** Finds the fixes that hold, and those of the findings that they reveal, until no fix that is left holds. */
export async function proveFixes(start: Outcome, prover: Prover): Promise<Proof> {
  let outcome = start;
  const proved = new Map<Fix, string[]>();
  const refusals = new Map<string, { refusal: Refusal; on: Outcome }>();
  const visited = new Set([digestOfDraft(start.draft)]);
  const refuse = ({ key }: Fix, refusal: Refusal) => void refusals.set(key, { refusal, on: outcome });

  /** Gives the first part of a group that holds. It splits the group only if the whole doesn't. */
  async function search(group: Fix[]): Promise<Step | undefined> {
    const { draft, applied, refused } = prover.stage(outcome.draft, group);
    const fixes = [...applied.keys()];
    // A fix that meets another's edit gets its turn later, on the text that the other leaves.
    for (const [fix, refusal] of refused) if (refusal.why !== 'conflict' || fixes.length === 0) refuse(fix, refusal);
    if (fixes.length === 0) return undefined;
    const tried = visited.has(digestOfDraft(draft))
      ? new Refusal('not-cleared', 'It changes nothing, or takes back another fix.')
      : await tryChain(draft, applied);
    if ('outcome' in tried) return tried;

    const isHopeless = 'worse' in tried && tried.worse.length === 0 && tried.uncleared.size === fixes.length;
    if (fixes.length === 1 || isHopeless) {
      for (const fix of fixes) refuse(fix, tried instanceof Refusal ? tried : refusalOf(fix, tried));
      return undefined;
    }
    for (const part of split(fixes, tried)) {
      const step = await search(part);
      if (step) return step;
    }
    return undefined;
  }

  /** Where all that stands against some fixes has fixes of its own, they are tried as one. */
  async function tryChain(first: Draft, applied: Map<Fix, string[]>): Promise<Step | Verdict | Refusal> {
    const chain = new Map(applied);
    let draft = first;
    let firstVerdict: Verdict | undefined;
    for (let length = 0; length < most.inChain; length++) {
      const after = await prover.inspect(draft);
      if (after instanceof Refusal) return firstVerdict ?? after;
      const verdict = judgeFixes(outcome, after, [...applied.keys()]);
      const against = [...verdict.uncleared.values(), ...verdict.worse].map(({ finding }) => finding);
      if (against.length === 0) return { outcome: after, proved: chain };
      firstVerdict ??= verdict;
      const next = fixesIn(after, (finding) => against.includes(finding));
      const isRepeat = next.some(({ key }) => [...chain.keys()].some((fix) => fix.key === key));
      if (isRepeat || against.some(({ edits }) => !edits?.length)) break;
      const staged = prover.stage(draft, next);
      if (staged.applied.size === 0 || visited.has(digestOfDraft(staged.draft))) break;
      // The fixes of a chain hold only together, so each counts as changing the files of all.
      const files = [...applied.values(), ...staged.applied.values()].flat();
      for (const fix of staged.applied.keys()) chain.set(fix, files);
      draft = staged.draft;
    }
    return firstVerdict as Verdict;
  }

  while (visited.size <= most.steps) {
    const open = fixesIn(outcome).filter(({ key }) => refusals.get(key)?.on !== outcome);
    if (open.length === 0) break;
    // One that was refused before other fixes were made is tried again last, as a second run would try it.
    const untried = open.filter(({ key }) => !refusals.has(key));
    const step = await search(untried.length > 0 ? untried : open);
    if (!step) continue;
    outcome = step.outcome;
    visited.add(digestOfDraft(outcome.draft));
    for (const [fix, files] of step.proved) proved.set(fix, files);
  }
  const unreached = new Refusal('conflict', `probe stops after ${most.steps} rounds of fixes. Run the command again.`);
  const refused = new Map(fixesIn(outcome).map((fix) => [fix, refusals.get(fix.key)?.refusal ?? unreached]));
  return { outcome, proved, refused };
}

const digestOfDraft = (draft: Draft): string =>
  digestOf(draft.map(({ after: { location, mode, bytes } }) => `${location} ${mode} ${sha256(bytes)}`).sort());

/** Parts the fixes that cleared their finding from the others, or else the severities, or else two halves. */
function split(fixes: Fix[], tried: Verdict | Refusal): Fix[][] {
  const isCleared = (fix: Fix) => tried instanceof Refusal || !tried.uncleared.has(fix);
  const half = Math.ceil(fixes.length / 2);
  const ways = [
    [fixes.filter(isCleared), fixes.filter((fix) => !isCleared(fix))],
    [...groupBy(fixes, ({ finding }) => finding.severity).values()],
  ];
  return (
    ways.find((parts) => parts.every(({ length }) => length < fixes.length)) ?? [
      fixes.slice(0, half),
      fixes.slice(half),
    ]
  );
}

function refusalOf(fix: Fix, { uncleared, worse }: Verdict): Refusal {
  const { finding, result } = (worse[0] ?? uncleared.get(fix)) as Objection;
  const where = `In the copy, on ${result.title} ${result.version},`;
  return worse.length > 0
    ? new Refusal('worse', `${where} it brought ${finding.code} at ${finding.file}:${finding.line}. ${finding.message}`)
    : new Refusal('not-cleared', `${where} the fault stayed. ${finding.message}`);
}
