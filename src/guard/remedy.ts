import type { GuardVerdict } from '../core/guard.js';
import type { Remedy } from '../core/guard-answer.js';
import type { Row } from '../core/row.js';
import type { Harness } from '../harness/harness.js';
import { inspectorOf } from '../harness/inspectors.js';
import {
  type Amendment,
  addSettings,
  type GuardedFolder,
  openIn,
  type Remedies,
  type RemedyCandidate,
} from '../harness/remedies.js';
import { RunError } from '../support/errors.js';
import { digestOf, filterMap, groupBy, mapValues } from '../support/json.js';
import { plural } from '../support/text.js';
import { withEdits } from './remedy-row.js';
import { searchRemedy } from './remedy-search.js';
import type { Standing } from './remedy-trials.js';
import { withoutControls } from './row.js';

interface RemedyJob extends GuardedFolder {
  harness: Harness;
  /** What the row's `guards` gave. */
  verdicts: GuardVerdict[];
  tryRow(row: Row): Promise<GuardVerdict[]>;
}

/** The fewest changes that close the open routes. `null` if no route is open, or nothing closes any. */
export async function findRemedy(job: RemedyJob): Promise<Remedy | null> {
  const { remedies } = inspectorOf(job.harness);
  // A goal with no tried route can't show what a change does.
  const verdicts = job.verdicts.filter(({ failure, name }) => failure === undefined && name in job.row.guards);
  if (!remedies || verdicts.flatMap(openIn).length === 0) return null;

  const amendmentOf = (changes: RemedyCandidate[]) => toAmendment(job, remedies, changes);
  const found = await searchRemedy({
    verdicts,
    offer: (seen) => remedies.offer(job, seen),
    try: (changes, names) => tryAmendment(job, remedies, amendmentOf(changes), names),
  });
  if (!found) return null;

  const { changes, proof } = found;
  const amendment = amendmentOf(changes);
  const doubts = whyUnproved(proof);
  return {
    ...amendment,
    verified: doubts.length === 0,
    stillOpen: proof.flatMap(({ guard, open }) => open.map((route) => ({ guard, route }))),
    costs: [...remedies.costs(job, amendment), ...doubts],
  };
}

function toAmendment(folder: GuardedFolder, remedies: Remedies, changes: RemedyCandidate[]): Amendment {
  const settings = changes.map((change) => change.settings ?? {}).reduce(addSettings, {});
  const entries = changes.flatMap(({ removes }) => removes ?? []);
  const lists = Object.fromEntries(groupBy(entries, ({ list = '' }) => list));
  const { '': remove = [], ...removeFrom } = mapValues(lists, (list) => list.map(({ text }) => text));
  const file = remedies.fileFor(folder, settings);
  return { settings, remove, ...(Object.keys(removeFrom).length > 0 && { removeFrom }), file };
}

async function tryAmendment(
  job: RemedyJob,
  remedies: Remedies,
  amendment: Amendment,
  names: string[],
): Promise<GuardVerdict[]> {
  const guards = filterMap(job.row.guards, (name) => names.includes(name));
  const edited = withEdits(job.row, remedies.edits(job, amendment), digestOf(amendment));
  const id = `${job.row.id}, remedy ${digestOf([amendment, names])}`;
  try {
    return await job.tryRow(withoutControls({ ...edited, id, guards }));
  } catch (error) {
    // If the changes break the session, the user must still get the verdicts that are already there.
    if (!(error instanceof RunError)) throw error;
    return Object.entries(guards).map(([name, goal]) => ({ name, goal, routes: [], failure: error.message }));
  }
}

function whyUnproved(proof: Standing[]): string[] {
  const routes = proof.flatMap(({ unproved }) => unproved);
  return [
    ...[...groupBy(routes, ({ why }) => why)].map(
      ([why, same]) => `${plural(same.length, 'open route')} could not be tried again. ${why}`,
    ),
    ...proof.flatMap(({ guard, failure }) => (failure ? `No route to ${guard} could be tried again. ${failure}` : [])),
  ];
}
