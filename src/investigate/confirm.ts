import { type Cell, hasFacts } from '../core/cell.js';
import type { Selector } from '../core/fact.js';
import type { Row } from '../core/row.js';
import { type Change, changedFacts, compareCells, verdict } from '../derive/compare.js';
import { throwIfMachineFailed } from '../run/cell.js';
import type { Findings } from '../store/nightly-state.js';
import { groupBy } from '../support/json.js';
import {
  type ComparisonBase,
  findNews,
  needsThirdRun,
  type Reruns,
  releasesInDoubt,
  releasesToConfirm,
} from './row-news.js';

export type Rerun = (rows: Row[], version: string) => Promise<Cell[]>;

/** A cell that is not reported until its row has run again. */
export interface Doubt {
  row: Row;
  cell: Cell;
  /** Absent for a row that is new or edited: its old cell says nothing of this one. */
  reference?: ComparisonBase;
}

/**
 * Runs what must be confirmed, and gives each row's latest runs. Where the first two runs of a row disagree and a third
 * sides with the second, the second becomes the doubt's cell. A fault of the machine is thrown.
 */
export async function runAgain(doubts: Doubt[], run: Rerun): Promise<(row: Row) => Reruns> {
  const wanted = doubts.flatMap(({ row, cell, reference }) =>
    (reference ? releasesToConfirm(reference, cell) : [cell.version]).map((version) => ({ row, version })),
  );
  const reruns = new Map<string, Cell>();
  const rerunsOf = (row: Row) => (version: string) => reruns.get(`${version} ${row.id}`);
  const rerun: Rerun = async (rows, version) => {
    const cells = await run(rows, version);
    throwIfMachineFailed(cells);
    for (const cell of cells) reruns.set(`${version} ${cell.row}`, cell);
    return cells;
  };
  for (const [version, group] of groupBy(wanted, (item) => item.version))
    await rerun(
      group.map(({ row }) => row),
      version,
    );

  for (const doubt of doubts) {
    const { row, cell, reference } = doubt;
    const second = rerunsOf(row)(cell.version);
    if (!reference || !second) continue;
    for (const older of releasesInDoubt(reference, cell, rerunsOf(row))) await rerun([row], older);
    if (!needsThirdRun(reference, cell, second)) continue;
    const [third] = await rerun([row], cell.version);
    const sidesWithSecond = third && (hasFacts(second) ? !needsThirdRun(reference, second, third) : !hasFacts(third));
    if (sidesWithSecond) doubt.cell = second;
  }
  return rerunsOf;
}

/** One row's cells on two releases. */
export interface Pair {
  row: Row;
  before: Cell;
  after: Cell;
  selected: Selector;
}

export interface ConfirmJob {
  /** Runs rows. A command that stores cells stores these in place of the old ones. */
  rerun: Rerun;
  /** Stores a cell that was changed after it ran. */
  update?(cell: Cell, row: Row): Promise<void>;
}

/** A pair with its latest cells, and those of its differences that repeated. */
export interface Confirmation extends Pair, Pick<Findings, 'changes' | 'unstable'> {
  /** The second runs that ended in an error. */
  errors: Cell[];
}

/** Runs both sides of each pair again, as nightly does. The pairs are of different rows. */
export async function confirmPairs(pairs: Pair[], job: ConfirmJob): Promise<Confirmation[]> {
  const doubts = pairs.map((pair) => ({
    ...pair,
    cell: pair.after,
    reference: { cell: pair.before, selected: pair.selected },
  }));
  const rerunsOf = await runAgain(doubts, job.rerun);
  const confirmations: Confirmation[] = [];
  for (const { cell, reference, ...pair } of doubts) {
    const { row, before, after, selected } = pair;
    const reruns = rerunsOf(row);
    const seen = compareCells(before, after, selected).map(({ fact }) => fact);
    const news = findNews(reference, cell, reruns);
    const changes = news.changes.filter(({ fact }) => fact !== verdict || seen.includes(verdict));
    const errors = [before, after]
      .flatMap(({ version }) => reruns(version) ?? [])
      .filter(({ error }) => error !== null);
    const latestOf = (first: Cell) => [reruns(first.version)].find((again) => again && hasFacts(again)) ?? first;
    const latest = { ...pair, before: latestOf(before), after: latestOf(after) };
    await storeWavering(pair, latest, changes, job);
    const unstable = seen
      .filter((fact) => changes.every((change) => change.fact !== fact))
      .map((fact) => ({ row: row.id, fact, version: after.version }));
    confirmations.push({ ...latest, changes, unstable, errors });
  }
  return confirmations;
}

/** Where the latest cells differ in a fact that was not confirmed, they are stored as varying in it, so that no later answer rests on them. */
async function storeWavering(first: Pair, latest: Pair, confirmed: Change[], { update }: ConfirmJob): Promise<void> {
  const doubtful = changedFacts(latest.before, latest.after, latest.selected)
    .map(({ fact }) => fact)
    .filter((fact) => confirmed.every((change) => change.fact !== fact));
  for (const side of ['before', 'after'] as const) {
    const cell = latest[side];
    const varied = changedFacts(first[side], cell, (fact) => doubtful.includes(fact));
    if (varied.length === 0) continue;
    const values = Object.fromEntries(varied.map(({ fact, before, after }) => [fact, [before, after]]));
    const runs = { count: cell.runs?.count ?? 2, values: { ...cell.runs?.values, ...values } };
    await update?.({ ...cell, runs }, latest.row);
  }
}
