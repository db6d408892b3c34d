import { type Cell, hasFacts } from '../core/cell.js';
import { factOf, type Selector } from '../core/fact.js';
import type { Row } from '../core/row.js';
import { fromNpm } from '../core/target.js';
import { type Change, changedFacts, compareCells } from '../derive/compare.js';
import { holds } from '../facts/matchers.js';
import { catalogue } from '../harness/registry.js';
import type { Matrix } from '../matrix/matrix.js';
import { comparedFacts, expectationsOf } from '../matrix/rows/expectations.js';
import { type CellRequest, cellsOf, throwIfMachineFailed } from '../run/cell.js';
import type { RunCells } from '../run/runner.js';
import type { Findings } from '../store/nightly-state.js';
import { RunError } from '../support/errors.js';
import { plural } from '../support/text.js';
import { confirmPairs, type Pair, type Rerun } from './confirm.js';
import { findBoundary, type Likeness } from './search.js';

interface BisectJob {
  matrix: Matrix;
  rows: Row[];
  /** Oldest first, both ends included. */
  versions: string[];
  fact?: string;
  stored: (request: CellRequest) => Cell | undefined;
  run: RunCells;
  say?: (message: string) => void;
}

export interface Bisection extends Pick<Findings, 'unstable'> {
  /** Adjacent testable versions; `null` if the two ends agree, or if the difference did not repeat. */
  last: string | null;
  first: string | null;
  /** The versions between `last` and `first`. */
  untestable: string[];
  /** The versions that were looked at, in that order. */
  tried: string[];
  /** The changes from `last` to `first`. */
  changes: Change[];
  /** Set if the fact was observed at neither end. */
  unobserved?: true;
  /** Set if the ends differ, but the pair that the search came to did not differ again. */
  unconfirmed?: true;
}

/** The cells that a search has looked at. A row runs on a release once, unless it is asked to run again. */
class Samples {
  readonly tried = new Set<string>();
  private readonly fresh = new Map<string, Cell>();
  private readonly stored = new Map<string, Cell>();
  private trustsStore = true;

  constructor(private readonly job: BisectJob) {}

  get hasRun(): boolean {
    return this.fresh.size > 0;
  }

  async on(version: string): Promise<Cell[]> {
    const { rows, matrix } = this.job;
    const cellOf = (row: Row) => this.fresh.get(keyOf(row.id, version)) ?? this.stored.get(keyOf(row.id, version));
    for (const row of rows.filter((one) => this.trustsStore && !cellOf(one))) {
      const cell = this.job.stored({ row, target: fromNpm(matrix.harness, version) });
      if (cell) this.stored.set(keyOf(row.id, version), cell);
    }
    const missing = rows.filter((row) => !cellOf(row));
    if (missing.length > 0) await this.run(missing, version);
    this.tried.add(version);
    return rows.map((row) => cellOf(row) as Cell);
  }

  async run(rows: Row[], version: string): Promise<Cell[]> {
    const cells = await this.job.run(cellsOf(rows, [fromNpm(this.job.matrix.harness, version)]));
    throwIfMachineFailed(cells, () => `The search stopped at ${version}.`);
    for (const [index, row] of rows.entries()) this.fresh.set(keyOf(row.id, version), cells[index] as Cell);
    return cells;
  }

  /** Uses no stored cell from now on, and tells whether one was used. */
  dropStored(): boolean {
    const wasUsed = this.stored.size > 0;
    this.stored.clear();
    this.trustsStore = false;
    return wasUsed;
  }
}

const keyOf = (row: string, version: string): string => `${version} ${row}`;

/**
 * Finds a release at which the rows stop being as they are on the oldest version. If any session had to run, the
 * change is confirmed.
 */
export async function bisect(job: BisectJob): Promise<Bisection> {
  const samples = new Samples(job);
  const found = await search(job, samples);
  // Stored cells from another state of the machine may have led the search astray.
  return found.unconfirmed && samples.dropStored() ? search(job, samples) : found;
}

async function search(job: BisectJob, samples: Samples): Promise<Bisection> {
  const { rows, versions, fact } = job;
  const cellsOn = (index: number) => samples.on(versions[index] ?? '');
  const verifiedEnd = async (index: number) => {
    const cells = await cellsOn(index);
    const bad = cells.find((cell) => !hasFacts(cell));
    if (!bad) return cells;
    throw new RunError(
      `Both ends must run, and row ${bad.row} can't on ${bad.version}. ${bad.error ?? 'It is outside its requires range.'}`,
    );
  };
  const pair = (before: Cell[], after: Cell[]): Pair[] =>
    rows.map((row, at) => ({ row, before: before[at] as Cell, after: after[at] as Cell, selected: shownIn(job, row) }));
  const noAnswer = () => ({ last: null, first: null, untestable: [], tried: [...samples.tried], changes: [] });

  const oldest = await verifiedEnd(0);
  const answerFor = (cells: Cell[]): Likeness => {
    if (!cells.every(hasFacts)) return 'untestable';
    return pair(oldest, cells).some((one) => decidingFacts(job, one).length > 0) ? 'changed' : 'same';
  };
  if (answerFor(await verifiedEnd(versions.length - 1)) === 'same') {
    const unobserved = fact !== undefined && oldest.every(({ facts }) => factOf(facts, fact) === null);
    return { ...noAnswer(), unstable: [], ...(unobserved && { unobserved }) };
  }

  const { last, first } = await findBoundary(versions.length, async (index) => {
    const answer = answerFor(await cellsOn(index));
    job.say?.(`${versions[index]}: ${answer}`);
    return answer;
  });
  const pairs = pair(await cellsOn(last), await cellsOn(first));
  const { changes, unstable, isConfirmed } = await confirm(job, pairs, samples);
  if (!isConfirmed) return { ...noAnswer(), unstable, unconfirmed: true };
  return {
    last: versions[last] ?? null,
    first: versions[first] ?? null,
    untestable: versions.slice(last + 1, first),
    tried: [...samples.tried],
    changes,
    unstable,
  };
}

/** Runs the search's last pair again. Returns the differences that repeat, and whether the followed one is among them. */
async function confirm(job: BisectJob, pairs: Pair[], samples: Samples) {
  const changesIn = ({ before, after, selected }: Pair) => compareCells(before, after, selected);
  if (!samples.hasRun) return { changes: pairs.flatMap(changesIn), unstable: [], isConfirmed: true };

  const rerun: Rerun = (rows, version) => {
    job.say?.(`${version}: ${plural(rows.length, 'row')} again`);
    return samples.run(rows, version);
  };
  const differing = pairs.filter((one) => changesIn(one).length > 0);
  const confirmations = await confirmPairs(differing, { rerun });
  const [failed] = confirmations.flatMap(({ errors }) => errors);
  if (failed)
    throw new RunError(
      `The change can't be confirmed, because row ${failed.row} did not run again on ${failed.version}. ${failed.error}`,
    );
  const changes = confirmations.flatMap((one) => one.changes);
  const isConfirmed = confirmations.some((latest) =>
    decidingFacts(job, latest).some((fact) => latest.changes.some((change) => change.fact === fact)),
  );
  // A pair can lack a difference of its own, where the older release has no source for the fact.
  const hadDifference = pairs.some((one) => decidingFacts(job, one).length > 0);
  return {
    changes,
    unstable: confirmations.flatMap(({ unstable }) => unstable),
    isConfirmed: isConfirmed || !hadDifference,
  };
}

/** The facts whose changes the answer lists: those that are compared, and those that the search follows. */
function shownIn({ matrix, fact }: BisectJob, row: Row): Selector {
  const compared = comparedFacts(matrix, row, 'scripted');
  const followed = fact === undefined ? Object.keys(expectationsOf(row, undefined)) : [fact];
  return (name) => followed.includes(name) || compared(name);
}

/** The facts in which two cells differ in the way that the search follows. */
function decidingFacts({ fact }: BisectJob, { row, before, after, selected }: Pair): string[] {
  const expectations = Object.entries(expectationsOf(row, undefined));
  const changed = changedFacts(before, after, fact === undefined ? selected : (name) => name === fact);
  if (fact !== undefined || expectations.length === 0) return changed.map((change) => change.fact);
  return expectations
    .filter(
      ([name, matcher]) =>
        catalogue.isComparable(name, before, after) &&
        holds(matcher, factOf(before.facts, name)) !== holds(matcher, factOf(after.facts, name)),
    )
    .map(([name]) => name);
}
