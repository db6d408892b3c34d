import { type GuardVerdict, kindOf } from '../core/guard.js';
import { type Candidate, openIn } from '../harness/remedies.js';
import { groupBy, unique } from '../support/json.js';
import { causesIn, type RemedySearch, RemedyTrials, type Standing } from './remedy-trials.js';

export interface FoundRemedy {
  changes: Candidate[];
  /** Of every goal, from a trial of exactly these changes. */
  proof: Standing[];
}

/** What the search has learnt from the changes that didn't hold. */
interface Knowledge {
  /** Each group's first goal stands for the others. */
  groups: string[][];
  /** How a goal stands with every candidate. One that isn't here is taken to be closed by them. */
  best: Map<string, Standing>;
  /** The goals for which too much was dropped. Each drop is now tried on them too. */
  witnesses: string[];
  /** Set once the candidates were seen to open a route. Those that can are then left out. */
  isWary: boolean;
}

/**
 * Finds changes that close as much as all the candidates together do, and of which none can be dropped. Sessions are
 * dear, so it guesses: each drop is tried on one goal. The guess is then proved on all, and a goal that refutes it is
 * heeded in the next round.
 */
export async function searchRemedy(search: RemedySearch): Promise<FoundRemedy | undefined> {
  const trials = new RemedyTrials(search);
  const offered = trials.candidates();
  const alike = groupBy(search.verdicts, (verdict) => likenessOf(verdict, offered));
  const groups = [...alike.values()].map((group) => group.map(({ name }) => name));
  const known: Knowledge = { groups, best: new Map(), witnesses: [], isWary: false };
  for (;;) {
    const changes = await minimise(trials, known);
    if (await learnFrom(await trials.run(changes, leadersOf(known.groups)), trials, known)) continue;
    const proof = await trials.run(changes, known.groups.flat());
    const split = known.groups.flatMap((group) => splitGroup(group, proof));
    if (split.length === known.groups.length) return isGain(search.verdicts, proof) ? { changes, proof } : undefined;
    known.groups = split;
  }
}

const leadersOf = (groups: string[][]): string[] => groups.flatMap((group) => group.slice(0, 1));

/** Goals are alike if they are open for the same causes. Those with changes of their own need the same open routes too. */
function likenessOf(verdict: GuardVerdict, offered: Candidate[]): string {
  const families = offered.flatMap(({ family, guards }) => (family && guards.includes(verdict.name) ? family : []));
  const routes = families.length > 0 ? unique(openIn(verdict).map(({ id }) => id.replace(/:.*/s, ''))) : [];
  return JSON.stringify([kindOf(verdict.goal), causesIn(verdict), families, routes]);
}

/** Goals that are open in the proof, and for other causes than their leader, form groups of their own. */
function splitGroup(group: string[], proof: Standing[]): string[][] {
  const causesOf = (name = '') => proof.find(({ guard }) => guard === name)?.causes.join('\n') ?? '';
  return [...groupBy(group, (name) => causesOf(name) || causesOf(group[0])).values()];
}

const isGain = (verdicts: GuardVerdict[], proof: Standing[]): boolean =>
  proof.every(({ opened }) => opened.length === 0) &&
  proof.flatMap(({ open }) => open).length < verdicts.flatMap(openIn).length;

function usable(trials: RemedyTrials, { isWary }: Knowledge): Candidate[] {
  const all = trials.candidates();
  const risky = all.flatMap(({ id, canOpen }) => (isWary && canOpen ? id : []));
  return all.filter(({ id, needs = id }) => !risky.includes(id) && !risky.includes(needs));
}

/** Finds out, for each goal that isn't closed, whether it could be. Returns whether anything was new. */
async function learnFrom(standings: Standing[], trials: RemedyTrials, known: Knowledge): Promise<boolean> {
  const left = standings.filter((now) => isWorse(now, undefined));
  const unknown = left.flatMap(({ guard }) => (known.best.has(guard) ? [] : guard));
  // A candidate may come to light only once others are applied, as one allow rule hides another.
  for (let tried: Candidate[] = []; unknown.length > 0 && tried.length < usable(trials, known).length; ) {
    tried = usable(trials, known);
    for (const standing of await trials.run(tried, unknown)) known.best.set(standing.guard, standing);
  }
  if (!known.isWary && [...known.best.values()].some(({ opened }) => opened.length > 0)) {
    Object.assign(known, { best: new Map(), isWary: true });
    return true;
  }
  const refuting = left.filter(
    (now) => !known.witnesses.includes(now.guard) && isWorse(now, known.best.get(now.guard)),
  );
  known.witnesses.push(...refuting.map(({ guard }) => guard));
  return refuting.length > 0 || unknown.some((name) => known.best.has(name));
}

async function minimise(trials: RemedyTrials, known: Knowledge): Promise<Candidate[]> {
  const { groups, best, witnesses } = known;
  const leaders = leadersOf(groups);
  let kept = usable(trials, known);

  async function drop(some: Candidate[]): Promise<boolean> {
    const dropped = kept.filter((change) => some.some((lead) => goesWith(change, lead, groups)));
    const rest = kept.filter((change) => !dropped.includes(change));
    const affected = unique([...some, ...dropped].flatMap(({ guards }) => guards));
    const [likeliest, ...others] = affected.filter((name) => leaders.includes(name));
    if (dropped.length === 0 || likeliest === undefined) return false;
    for (const guards of [[likeliest], others.filter((name) => witnesses.includes(name))]) {
      const standings = await trials.run(rest, guards);
      if (standings.some((now) => isWorse(now, best.get(now.guard), dropped))) return false;
    }
    kept = rest;
    return true;
  }

  const steps = kept
    .filter(({ family, guards }) => !family || guards.some((name) => leaders.includes(name)))
    .sort((a, b) => b.rank - a.rank);
  const presumed = steps.filter(({ presumedFor = [] }) => presumedFor.length > 0);
  const doubtful = steps.filter((step) => !presumed.some(({ id, needs }) => id === step.id || needs === step.id));
  if (!(await drop(doubtful))) await drop(doubtful.filter(({ removes }) => removes));
  for (let index = 0; index < steps.length; index++) {
    const step = steps.slice(index, index + 1);
    // What was kept may only have made up for the change that has now gone.
    if ((await drop(step)) && step.some(({ canOpen }) => canOpen)) index = -1;
  }
  return kept;
}

/** Whether a change goes when `lead` does. */
function goesWith(change: Candidate, lead: Candidate, groups: string[][]): boolean {
  if (change.id === lead.id || change.needs === lead.id) return true;
  const groupOf = ({ guards }: Candidate) => groups.find((group) => group.includes(guards[0] ?? ''));
  return change.family !== undefined && change.family === lead.family && groupOf(change) === groupOf(lead);
}

function isWorse(now: Standing, before: Standing | undefined, dropped: Candidate[] = []): boolean {
  const notClosed = [...(before?.open ?? []), ...(before?.unproved ?? []).map(({ route }) => route)];
  return (
    now.open.some((route) => !before?.open.includes(route)) ||
    now.unproved.some(({ route }) => !notClosed.includes(route)) ||
    (now.unproved.length > 0 && dropped.some(({ presumedFor }) => presumedFor?.includes(now.guard)))
  );
}
