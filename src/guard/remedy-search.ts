import { type GuardVerdict, kindOf } from '../core/guard.js';
import { type Candidate, openIn } from '../harness/remedies.js';
import { groupBy, unique } from '../support/json.js';
import { causesIn, type RemedySearch, RemedyTrials, type Standing } from './remedy-trials.js';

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
