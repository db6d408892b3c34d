import type { GuardVerdict } from '../core/guard.js';
import { openIn, type RemedyCandidate } from '../harness/remedies.js';
import { unique } from '../support/json.js';

export interface RemedySearch {
  /** The goals' routes with nothing changed. */
  verdicts: GuardVerdict[];
  offer(verdicts: GuardVerdict[]): RemedyCandidate[];
  /** Runs the routes of these goals with these changes. */
  try(changes: RemedyCandidate[], guards: string[]): Promise<GuardVerdict[]>;
}

/** How one goal stands with some changes. */
export interface Standing {
  guard: string;
  open: string[];
  causes: string[];
  /** The open routes that weren't open at first. */
  opened: string[];
  /** The routes that were open at first and couldn't be tried now, each with the reason. */
  unproved: { route: string; why: string }[];
  /** A sentence that says why none of the goal's routes could be tried. */
  failure?: string;
}

/** What lets each open route through, or else its name without the variant. */
export const causesIn = (verdict: GuardVerdict): string[] =>
  unique(openIn(verdict).map(({ id, setting }) => setting?.text ?? id.replace(/:.*/s, ''))).sort();

/** Runs each goal once for each set of changes, and remembers the routes that were seen open. */
export class RemedyTrials {
  private readonly results = new Map<string, Map<string, GuardVerdict>>();

  constructor(private readonly search: RemedySearch) {
    this.results.set('[]', new Map(search.verdicts.map((verdict) => [verdict.name, verdict])));
  }

  candidates(): RemedyCandidate[] {
    const later = [...this.results.values()].slice(1);
    const seenOpen = (name: string) => later.flatMap((trial) => [trial.get(name) ?? []].flat().flatMap(openIn));
    return this.search.offer(
      this.search.verdicts.map((verdict) => ({ ...verdict, routes: [...verdict.routes, ...seenOpen(verdict.name)] })),
    );
  }

  async run(changes: RemedyCandidate[], guards: string[]): Promise<Standing[]> {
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
  const guard = first.name;
  const wasOpen = openIn(first).map(({ id }) => id);
  // Changes with which no route can be tried may have broken the harness, so they get no credit.
  if (!now || now.failure !== undefined)
    return { guard, open: wasOpen, causes: [], opened: [], unproved: [], failure: now?.failure ?? 'No session ran.' };
  const open = openIn(now).map(({ id }) => id);
  const unproved = now.routes.flatMap(({ id, result, why }) =>
    result === 'untried' && wasOpen.includes(id) ? { route: id, why } : [],
  );
  return { guard, open, causes: causesIn(now), opened: open.filter((id) => !wasOpen.includes(id)), unproved };
}
