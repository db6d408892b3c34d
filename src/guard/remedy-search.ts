import { type GuardVerdict, kindOf } from '../core/guard.js';
import { openIn, type RemedyCandidate } from '../harness/remedies.js';
import { groupBy, unique } from '../support/json.js';
import { causesIn, type RemedySearch, RemedyTrials, type Standing } from './remedy-trials.js';

interface FoundRemedy {
  changes: RemedyCandidate[];
  /** How every goal stands in a trial of exactly these changes. */
  proof: Standing[];
}

/** What the search has learnt from the changes that didn't hold. */
interface Knowledge {
  /** Each group's first goal stands for the others. */
  groups: string[][];
  /**
   * How each goal stands with all the candidates applied. A goal that is missing here is assumed to be closed by them.
   */
  best: Map<string, Standing>;
  /** The goals for which too much was dropped. Each drop is now tried on them too. */
  witnesses: string[];
  /** Set once the candidates were seen to open a route. Those with `canOpen` are then left out. */
  avoidsOpeners: boolean;
}

/**
 * Finds a minimal set of changes that closes as much as all the candidates together do. Sessions are slow, so each drop
 * is tried on one goal only. The result is then proved on all goals, and a goal that refutes it is tried too in the
 * next round.
 */
export async function searchRemedy(search: RemedySearch): Promise<FoundRemedy | undefined> {
  const trials = new RemedyTrials(search);
  const offered = trials.candidates();
  const alike = groupBy(search.verdicts, (verdict) => likenessOf(verdict, offered));
  const groups = [...alike.values()].map((group) => group.map(({ name }) => name));
  const known: Knowledge = { groups, best: new Map(), witnesses: [], avoidsOpeners: false };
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

/**
 * Goals are alike if they are open for the same causes. Goals with their own candidates must also share open routes.
 */
function likenessOf(verdict: GuardVerdict, offered: RemedyCandidate[]): string {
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

function usableCandidates(trials: RemedyTrials, { avoidsOpeners }: Knowledge): RemedyCandidate[] {
  const all = trials.candidates();
  const risky = all.flatMap(({ id, canOpen }) => (avoidsOpeners && canOpen ? id : []));
  return all.filter(({ id, needs = id }) => !risky.includes(id) && !risky.includes(needs));
}

/** Finds out, for each goal that isn't closed, whether it could be. Returns whether anything was new. */
async function learnFrom(standings: Standing[], trials: RemedyTrials, known: Knowledge): Promise<boolean> {
  const left = standings.filter((now) => isWorse(now, undefined));
  const unknown = left.flatMap(({ guard }) => (known.best.has(guard) ? [] : guard));
  // A candidate may come to light only once others are applied, as one allow rule hides another.
  let tried: RemedyCandidate[] = [];
  while (unknown.length > 0 && tried.length < usableCandidates(trials, known).length) {
    tried = usableCandidates(trials, known);
    for (const standing of await trials.run(tried, unknown)) known.best.set(standing.guard, standing);
  }
  if (!known.avoidsOpeners && [...known.best.values()].some(({ opened }) => opened.length > 0)) {
    Object.assign(known, { best: new Map(), avoidsOpeners: true });
    return true;
  }
  const refuting = left.filter(
    (now) => !known.witnesses.includes(now.guard) && isWorse(now, known.best.get(now.guard)),
  );
  known.witnesses.push(...refuting.map(({ guard }) => guard));
  return refuting.length > 0 || unknown.some((name) => known.best.has(name));
}

async function minimise(trials: RemedyTrials, known: Knowledge): Promise<RemedyCandidate[]> {
  const { groups, best, witnesses } = known;
  const leaders = leadersOf(groups);
  let kept = usableCandidates(trials, known);

  async function drop(some: RemedyCandidate[]): Promise<boolean> {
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
    // A change that was kept may have been needed only to close a route that the dropped one opened.
    if ((await drop(step)) && step.some(({ canOpen }) => canOpen)) index = -1;
  }
  return kept;
}

/** Whether dropping `lead` also drops this change. */
function goesWith(change: RemedyCandidate, lead: RemedyCandidate, groups: string[][]): boolean {
  if (change.id === lead.id || change.needs === lead.id) return true;
  const groupOf = ({ guards }: RemedyCandidate) => groups.find((group) => group.includes(guards[0] ?? ''));
  return change.family !== undefined && change.family === lead.family && groupOf(change) === groupOf(lead);
}

function isWorse(now: Standing, before: Standing | undefined, dropped: RemedyCandidate[] = []): boolean {
  const notClosed = [...(before?.open ?? []), ...(before?.unproved ?? []).map(({ route }) => route)];
  return (
    now.open.some((route) => !before?.open.includes(route)) ||
    now.unproved.some(({ route }) => !notClosed.includes(route)) ||
    (now.unproved.length > 0 && dropped.some(({ presumedFor }) => presumedFor?.includes(now.guard)))
  );
}
