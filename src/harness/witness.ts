import type { Finding, Place } from '../core/inspection.js';
import type { Reach } from '../core/reach.js';
import type { Row } from '../core/row.js';
import type { FinishedTrials, Survey, Trials } from './inspector.js';

/** What a comparison of harnesses needs beyond the items: whether each hook ran, and each deny rule stopped a call. */
export interface Witness<S extends Survey = Survey> {
  /** Like `Rule.experiments`, but these rows run only when harnesses are compared. */
  experiments?(survey: S, done: Trials): Row[];
  /** Each sighting replaces the item or the policy's deny entry with the same kind, file and name. */
  sightings(survey: S, trials: FinishedTrials, findings: Finding[]): Reach[];
}

export interface WatchedHook extends Place {
  name: string;
  command: string;
  /** The scripts that the hook runs. */
  scripts: string[];
  /** For each run that was seen, whether it ended well. */
  runs: boolean[];
}

/** A hook with one of these findings may run, and still does its job. */
const harmless: Finding['code'][] = ['hook-path', 'hook-timeout'];

/** A hook works if it was seen to run, never broke, and has no finding. */
export function hookSightings(hooks: WatchedHook[], findings: Finding[]): Reach[] {
  const faults = findings.filter(({ code }) => code.startsWith('hook-') && !harmless.includes(code));
  return hooks.map((hook): Reach => {
    const { name, file, line, command, scripts, runs } = hook;
    const seen = { kind: 'hook', name, file } as const;
    const isOnLine = (place: Place) => place.file === file && place.line === line;
    const others = hooks.filter((other) => other.command !== command && isOnLine(other));
    const onLine = faults.filter((one) => isOnLine(one) && others.every((other) => other.command !== one.subject));
    const fault =
      onLine.find(({ subject }) => subject === command || others.length === 0) ??
      faults.find((one) => scripts.includes(one.file));
    if (fault) return { ...seen, state: 'fails', reason: fault.message };
    if (onLine.length > 0) return { ...seen, state: 'not checked', reason: 'A hook on its line has a finding.' };
    if (runs.length === 0) return { ...seen, state: 'not checked', reason: 'It was not seen to run.' };
    if (runs.every(Boolean)) return { ...seen, state: 'works' };
    return { ...seen, state: 'not checked', reason: "It ran and failed, perhaps for what probe's copy lacks." };
  });
}
