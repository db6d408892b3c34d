import { type Cell, hasFacts } from '../core/cell.js';
import { factOf } from '../core/fact.js';
import type { Row } from '../core/row.js';
import { fromNpm } from '../core/target.js';
import type { Change } from '../derive/compare.js';
import { changedFacts, compareCells } from '../derive/compare.js';
import { holds } from '../facts/matchers.js';
import { catalogue } from '../harness/registry.js';
import { comparedFacts, expectationsOf } from '../matrix/expectations.js';
import type { Matrix } from '../matrix/matrix.js';
import { cellsOf } from '../run/cell.js';
import type { RunCells } from '../run/runner.js';
import { RunError } from '../support/errors.js';
import { type Answer, findBoundary } from './search.js';

export interface BisectJob {
  matrix: Matrix;
  rows: Row[];
  /** Oldest first, both ends included. */
  versions: string[];
  fact?: string;
  run: RunCells;
  say?: (message: string) => void;
}

export interface Bisection {
  /** Adjacent testable versions; `null` if the two ends agree. */
  last: string | null;
  first: string | null;
  /** The versions between them. */
  untestable: string[];
  /** In the order they were run. */
  tried: string[];
  /** From `last` to `first`. */
  changes: Change[];
  /** Set if the fact was observed at neither end. */
  unobserved?: true;
}

/** Finds a release at which the rows stop being as they are on the oldest version. */
export async function bisect(job: BisectJob): Promise<Bisection> {
  const { matrix, rows, versions, fact } = job;
  const tried = new Map<string, Cell[]>();
  const cellsOn = async (index: number) => {
    const version = versions[index] ?? '';
    const cells = tried.get(version) ?? (await job.run(cellsOf(rows, [fromNpm(matrix.harness, version)])));
    const obstacle = cells.find(({ fault }) => fault === 'environment');
    if (obstacle) throw new RunError(`The search stopped at ${version}. ${obstacle.error}`);
    tried.set(version, cells);
    return cells;
  };
  const verifiedEnd = async (index: number) => {
    const cells = await cellsOn(index);
    const bad = cells.find((cell) => !hasFacts(cell));
    if (!bad) return cells;
    throw new RunError(
      `Both ends must run, and row ${bad.row} can't on ${bad.version}. ${bad.error ?? 'It is outside its requires range.'}`,
    );
  };
  const paired = <T>(before: Cell[], after: Cell[], compare: (row: Row, a: Cell, b: Cell) => T) =>
    rows.map((row, index) => compare(row, before[index] as Cell, after[index] as Cell));

  const oldest = await verifiedEnd(0);
  const answerFor = (cells: Cell[]): Answer => {
    if (!cells.every(hasFacts)) return 'untestable';
    return paired(oldest, cells, (row, a, b) => differs(job, row, a, b)).includes(true) ? 'changed' : 'same';
  };
  if (answerFor(await verifiedEnd(versions.length - 1)) === 'same') {
    const unobserved = fact !== undefined && oldest.every(({ facts }) => factOf(facts, fact) === null);
    return {
      last: null,
      first: null,
      untestable: [],
      tried: [...tried.keys()],
      changes: [],
      ...(unobserved && { unobserved }),
    };
  }

  const { last, first } = await findBoundary(versions.length, async (index) => {
    const answer = answerFor(await cellsOn(index));
    job.say?.(`${versions[index]}: ${answer}`);
    return answer;
  });
  const changes = paired(await cellsOn(last), await cellsOn(first), (row, a, b) => {
    const compared = comparedFacts(matrix, row, 'scripted');
    return compareCells(a, b, (name) => name === fact || compared(name));
  });
  return {
    last: versions[last] ?? null,
    first: versions[first] ?? null,
    untestable: versions.slice(last + 1, first),
    tried: [...tried.keys()],
    changes: changes.flat(),
  };
}

function differs({ matrix, fact }: BisectJob, row: Row, a: Cell, b: Cell): boolean {
  if (fact !== undefined) return changedFacts(a, b, (name) => name === fact).length > 0;
  const expectations = Object.entries(expectationsOf(row, undefined));
  if (expectations.length === 0) return changedFacts(a, b, comparedFacts(matrix, row, 'scripted')).length > 0;
  return expectations.some(
    ([name, matcher]) =>
      catalogue.isComparable(name, a, b) &&
      holds(matcher, factOf(a.facts, name)) !== holds(matcher, factOf(b.facts, name)),
  );
}
