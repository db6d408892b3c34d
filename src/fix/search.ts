import { digestOf, groupBy, sha256 } from '../support/json.js';
import type { Draft, Staged } from './draft.js';
import { type DraftOutcome, type Fix, fixesIn } from './fixes.js';
import { FixRefusal } from './refusal.js';
import { type FixVerdict, judgeFixes, type Objection } from './verdict.js';

interface Prover {
  stage(base: Draft, fixes: Fix[]): Staged<Fix>;
  /** Inspects the folder with a draft laid over it. It is refused if it may not or can't be inspected. */
  inspect(draft: Draft): Promise<DraftOutcome | FixRefusal>;
}

interface Proof {
  outcome: DraftOutcome;
  /** Each fix that holds, with the real paths of the files that it changes. */
  proved: Map<Fix, string[]>;
  /** The fixes of the findings that remain. */
  refused: Map<Fix, FixRefusal>;
}

type ProofStep = Pick<Proof, 'outcome' | 'proved'>;

/** The most steps that one search takes, and the most fixes in a row that may be needed before the first of them holds. */
const most = { steps: 100, inChain: 5 };

/** Finds the fixes that hold, and those of the findings that they reveal, until no fix that is left holds. */
export async function proveFixes(start: DraftOutcome, prover: Prover): Promise<Proof> {
  let outcome = start;
  const proved = new Map<Fix, string[]>();
  const refusals = new Map<string, { refusal: FixRefusal; on: DraftOutcome }>();
  const visited = new Set([digestOfDraft(start.draft)]);
  const refuse = ({ key }: Fix, refusal: FixRefusal) => void refusals.set(key, { refusal, on: outcome });

  /** Tries a group of fixes together. If they don't hold, it splits the group and returns the first part that does. */
  async function search(group: Fix[]): Promise<ProofStep | undefined> {
    const { draft, applied, refused } = prover.stage(outcome.draft, group);
    const fixes = [...applied.keys()];
    // A fix that conflicts with another gets its turn later, on the text that the other leaves.
    for (const [fix, refusal] of refused) if (refusal.why !== 'conflict' || fixes.length === 0) refuse(fix, refusal);
    if (fixes.length === 0) return undefined;
    const tried = visited.has(digestOfDraft(draft))
      ? new FixRefusal('not-cleared', 'It changes nothing, or takes back another fix.')
      : await tryChain(draft, applied);
    if ('outcome' in tried) return tried;

    const isHopeless = 'worse' in tried && tried.worse.length === 0 && tried.uncleared.size === fixes.length;
    if (fixes.length === 1 || isHopeless) {
      for (const fix of fixes) refuse(fix, tried instanceof FixRefusal ? tried : refusalOf(fix, tried));
      return undefined;
    }
    for (const part of split(fixes, tried)) {
      const step = await search(part);
      if (step) return step;
    }
    return undefined;
  }

  /** Inspects a draft. If every finding against it has a fix of its own, it adds those fixes and tries them as one. */
  async function tryChain(first: Draft, applied: Map<Fix, string[]>): Promise<ProofStep | FixVerdict | FixRefusal> {
    const chain = new Map(applied);
    let draft = first;
    let firstVerdict: FixVerdict | undefined;
    for (let length = 0; length < most.inChain; length++) {
      const after = await prover.inspect(draft);
      if (after instanceof FixRefusal) return firstVerdict ?? after;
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
    return firstVerdict as FixVerdict;
  }

  while (visited.size <= most.steps) {
    const open = fixesIn(outcome).filter(({ key }) => refusals.get(key)?.on !== outcome);
    if (open.length === 0) break;
    // A fix that was refused before other fixes were made is tried again last, as a second run would try it.
    const untried = open.filter(({ key }) => !refusals.has(key));
    const step = await search(untried.length > 0 ? untried : open);
    if (!step) continue;
    outcome = step.outcome;
    visited.add(digestOfDraft(outcome.draft));
    for (const [fix, files] of step.proved) proved.set(fix, files);
  }
  const unreached = new FixRefusal(
    'conflict',
    `probe stops after ${most.steps} rounds of fixes. Run the command again.`,
  );
  const refused = new Map(fixesIn(outcome).map((fix) => [fix, refusals.get(fix.key)?.refusal ?? unreached]));
  return { outcome, proved, refused };
}

const digestOfDraft = (draft: Draft): string =>
  digestOf(draft.map(({ after: { location, mode, bytes } }) => `${location} ${mode} ${sha256(bytes)}`).sort());

/** Splits fixes by whether they cleared their finding, or else by severity, or else in halves. */
function split(fixes: Fix[], tried: FixVerdict | FixRefusal): Fix[][] {
  const isCleared = (fix: Fix) => tried instanceof FixRefusal || !tried.uncleared.has(fix);
  const half = Math.ceil(fixes.length / 2);
  const ways = [
    [fixes.filter(isCleared), fixes.filter((fix) => !isCleared(fix))],
    [...groupBy(fixes, ({ finding }) => finding.severity).values()],
  ];
  const halves = [fixes.slice(0, half), fixes.slice(half)];
  return ways.find((parts) => parts.every(({ length }) => length < fixes.length)) ?? halves;
}

function refusalOf(fix: Fix, { uncleared, worse }: FixVerdict): FixRefusal {
  const { finding, result } = (worse[0] ?? uncleared.get(fix)) as Objection;
  const where = `In the copy, on ${result.title} ${result.version},`;
  return worse.length > 0
    ? new FixRefusal(
        'worse',
        `${where} it brought ${finding.code} at ${finding.file}:${finding.line}. ${finding.message}`,
      )
    : new FixRefusal('not-cleared', `${where} the fault stayed. ${finding.message}`);
}
