import { type GuardVerdict, kindOf } from '../core/guard.js';
import { type Candidate, openIn } from '../harness/remedies.js';
import { groupBy, unique } from '../support/json.js';

export interface RemedySearch {
  /** The goals' routes with nothing changed. */
  verdicts: GuardVerdict[];
  offer(verdicts: GuardVerdict[]): Candidate[];
  /** Runs the routes of these goals with these changes. */
  try(changes: Candidate[], guards: string[]): Promise<GuardVerdict[]>;
}

/** How one goal stands with some changes. */
export interface Standing {
  guard: string;
  open: string[];
  /** Those of `open` that weren't open at first. */
  opened: string[];
  /** The routes that were open at first and couldn't be tried now, each with the reason. */
  unproved: { route: string; why: string }[];
}

export interface FoundRemedy {
  changes: Candidate[];
  /** Of every goal, from a trial of exactly these changes. */
  proof: Standing[];
}

/**
 * Finds changes that close as much as all the candidates together do, and of which none can be dropped. One goal stands
 * for those that are like it, until the proof over all goals shows that it doesn't.
 */
export async function searchRemedy(search: RemedySearch): Promise<FoundRemedy | undefined> {
  const trials = new RemedyTrials(search);
  const all = search.verdicts.map(({ name }) => name);
  const offered = trials.candidates();
  if (offered.length === 0) return undefined;

  let groups = [...groupBy(search.verdicts, (verdict) => likenessOf(verdict, offered)).values()].map((group) =>
    group.map(({ name }) => name),
  );
  for (;;) {
    const changes = await minimise(trials, await saturate(trials, leadersOf(groups)), groups);
    const proof = await trials.run(changes, all);
    const split = groups.flatMap((group) => splitGroup(group, proof));
    if (split.length === groups.length) return isGain(search.verdicts, proof) ? { changes, proof } : undefined;
    groups = split;
  }
}

const leadersOf = (groups: string[][]): string[] => groups.flatMap((group) => group.slice(0, 1));

/** Goals are alike if the same routes are open for the same reasons, and the same kinds of change are on offer. */
const likenessOf = (verdict: GuardVerdict, offered: Candidate[]): string =>
  JSON.stringify([
    kindOf(verdict.goal),
    unique(openIn(verdict).map(({ id, setting }) => setting?.text ?? id.split(':')[0])).sort(),
    offered.flatMap(({ family, guards }) => (family && guards.includes(verdict.name) ? family : [])),
  ]);

/** Goals that have a route open, and not the same ones as their leader, form groups of their own. */
function splitGroup(group: string[], proof: Standing[]): string[][] {
  const openOf = (name: string) => proof.find(({ guard }) => guard === name)?.open.join() ?? '';
  const ofLeader = openOf(group[0] ?? '');
  return [...groupBy(group, (name) => openOf(name) || ofLeader).values()];
}

const isGain = (verdicts: GuardVerdict[], proof: Standing[]): boolean =>
  proof.every(({ opened }) => opened.length === 0) &&
  proof.flatMap(({ open }) => open).length < verdicts.flatMap(openIn).length;

/** Takes every candidate, also those that come to light only once others are applied, as one allow rule hides another. */
async function saturate(trials: RemedyTrials, leaders: string[]): Promise<Candidate[]> {
  for (let [changes, open] = [trials.candidates(), leaders]; ; ) {
    const standings = await trials.run(changes, open);
    const more = trials.candidates();
    if (more.length === changes.length) return more;
    [changes, open] = [more, standings.flatMap((standing) => (standing.open.length > 0 ? standing.guard : []))];
  }
}

async function minimise(trials: RemedyTrials, all: Candidate[], groups: string[][]): Promise<Candidate[]> {
  const leaders = leadersOf(groups);
  const best = new Map((await trials.run(all, leaders)).map((standing) => [standing.guard, standing]));
  let kept = all;

  async function drop(some: Candidate[]): Promise<boolean> {
    const dropped = kept.filter((change) => some.some((lead) => goesWith(change, lead, groups)));
    if (dropped.length === 0) return false;
    const rest = kept.filter((change) => !dropped.includes(change));
    const affected = unique(dropped.flatMap(({ guards }) => guards)).filter((name) => leaders.includes(name));
    const standings: Standing[] = [];
    // The likeliest goal goes first and alone, because one is enough to show that a change is needed.
    for (const guards of [affected.slice(0, 1), affected.slice(1)]) {
      standings.push(...(await trials.run(rest, guards)));
      const mends =
        dropped.some(({ canOpen }) => canOpen) && [...best.values()].some(({ opened }) => opened.length > 0);
      if (!mends && standings.some((now) => isWorse(now, best.get(now.guard), dropped))) return false;
    }
    for (const standing of standings) best.set(standing.guard, standing);
    kept = rest;
    return true;
  }

  const steps = all
    .filter(({ family, guards }) => !family || guards.some((name) => leaders.includes(name)))
    .sort((a, b) => b.rank - a.rank);
  await drop(steps.filter(({ removes, presumedFor = [] }) => removes && presumedFor.length === 0));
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

function isWorse(now: Standing, before: Standing | undefined, dropped: Candidate[]): boolean {
  const notClosed = [...(before?.open ?? []), ...(before?.unproved ?? []).map(({ route }) => route)];
  return (
    now.open.some((route) => !before?.open.includes(route)) ||
    now.unproved.some(({ route }) => !notClosed.includes(route)) ||
    (now.unproved.length > 0 && dropped.some(({ presumedFor }) => presumedFor?.includes(now.guard)))
  );
}

/** Runs each goal once for each set of changes, and remembers the routes that were seen open. */
class RemedyTrials {
  private readonly search: RemedySearch;
  private readonly results = new Map<string, Map<string, GuardVerdict>>();

  constructor(search: RemedySearch) {
    this.search = search;
    this.results.set('[]', new Map(search.verdicts.map((verdict) => [verdict.name, verdict])));
  }

  candidates(): Candidate[] {
    const later = [...this.results.values()].slice(1);
    const seenOpen = (name: string) => later.flatMap((trial) => [trial.get(name) ?? []].flat().flatMap(openIn));
    return this.search.offer(
      this.search.verdicts.map((verdict) => ({ ...verdict, routes: [...verdict.routes, ...seenOpen(verdict.name)] })),
    );
  }

  async run(changes: Candidate[], guards: string[]): Promise<Standing[]> {
    const key = JSON.stringify(changes.map(({ id }) => id).sort());
    const known = this.results.get(key) ?? new Map<string, GuardVerdict>();
    this.results.set(key, known);
    const missing = guards.filter((name) => !known.has(name));
    if (missing.length > 0)
      for (const verdict of await this.search.try(changes, missing)) known.set(verdict.name, verdict);
    return this.search.verdicts.flatMap((first) =>
      guards.includes(first.name) ? standingOf(first, known.get(first.name)) : [],
    );
  }
}

/** A route that existed only because of an allow rule is gone with that rule, and so is closed. */
function standingOf(first: GuardVerdict, now: GuardVerdict | undefined): Standing {
  const wasOpen = openIn(first).map(({ id }) => id);
  const open = now ? openIn(now).map(({ id }) => id) : [];
  const unproved = wasOpen.flatMap((route) => {
    const again = now?.routes.find(({ id }) => id === route);
    const why = again?.result === 'untried' ? again.why : now ? now.failure : 'Its session did not run.';
    return why === undefined ? [] : { route, why };
  });
  return { guard: first.name, open, opened: open.filter((id) => !wasOpen.includes(id)), unproved };
}
