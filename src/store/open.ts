import semver from 'semver';
import { type Cell, hasFacts, isOutOfDate, type Mode, type Results } from '../core/cell.js';
import type { Row } from '../core/row.js';
import { compareVersions, parseSpec, splitSpecs } from '../install/spec.js';
import type { Matrix, MatrixSet } from '../matrix/matrix.js';
import { askedFacts } from '../matrix/rows/expectations.js';
import { checkNamedHarnesses, narrowToNamedHarnesses } from '../matrix/rows/select-harness.js';
import { RunError, UsageError } from '../support/errors.js';
import { statOf } from '../support/files.js';
import { isSameJson, unique } from '../support/json.js';
import { memoize } from '../support/memoize.js';
import { unlessCorrupt } from './format.js';
import { withAskedProse } from './observation-format.js';
import { openCell } from './open-cell.js';
import { ResultStore } from './result-store.js';

interface OpenOptions {
  results: string;
  mode: Mode;
  /** As `--on`, matched against what is stored. */
  on?: string[];
  /** Unless this is set, a cell keeps only the prose that the matrix asks about, which saves memory. */
  withProse?: boolean;
}

interface Opened {
  matrix: Matrix;
  results: Results;
  /** The versions, oldest first. They include those that a run planned and never reached. */
  versions: string[];
  /** Sentences about files that could not be read. */
  problems: string[];
}

const resumeAdvice = '`probe run --resume` replaces it.';
const deleteAdvice = 'Delete it: nightly keeps what it needs in its state, and `probe run` can make that cell again.';

/** Opens the stored cells of a matrix file, for each harness that `on` leaves. A harness with none is incomplete. */
export function openSet(set: MatrixSet, options: OpenOptions): Opened[] {
  const { results, mode } = options;
  checkNamedHarnesses(set, options.on);
  const opened = narrowToNamedHarnesses(set, options.on).map(({ matrix, on }) =>
    openResults(matrix, { ...options, on }),
  );
  if (opened.some((part) => part.results.cells.length > 0)) return opened;
  const problems = unique(opened.flatMap((part) => part.problems));
  if (problems.length > 0) throw new RunError(problems.join('\n'));
  const [{ name, rows }] = set;
  throw new UsageError(
    `No ${mode} results of ${name}${rows.length === 1 ? `, row ${rows[0]?.id},` : ''} are stored in ${results}. \`probe run${mode === 'live' ? ' --live' : ''}\` makes them.`,
  );
}

/** Opens the cells that `run` stored, and nightly's where `run` has none. It needs no network. */
function openResults(matrix: Matrix, { results, mode, on, withProse }: OpenOptions): Opened {
  const stores = [undefined, 'nightly' as const]
    .map((kind) => ResultStore.of(results, matrix, mode, undefined, kind))
    .filter((store) => statOf(store.folder));
  const stored = unique(stores.flatMap((store) => store.versions())).sort(compareVersions);
  const problems: string[] = [];
  const previous = new Map<string, Cell>();
  const askedOf = memoize((row: Row) => askedFacts(matrix, row, mode));
  const cellsOn = (version: string): Cell[] =>
    matrix.rows.flatMap((row) => {
      const copies = stores.flatMap(
        (store) =>
          unlessCorrupt(
            () => openCell(store, matrix, row, version),
            (message) => problems.push(`${message} ${store.key.kind ? deleteAdvice : resumeAdvice}`),
          ) ?? [],
      );
      const current = copies.filter((cell) => !isOutOfDate(cell));
      const cell = current.find(hasFacts) ?? current[0] ?? copies[0];
      if (!cell) return [];
      const kept = shareWith(previous.get(row.id), withProse ? cell : withAskedProse(cell, askedOf(row)));
      previous.set(row.id, kept);
      return kept;
    });

  const versions = on ? chooseVersions(stored, on, matrix, cellsOn) : stored;
  const cells = versions.flatMap(cellsOn);
  const complete = cells.length > 0 && cells.length === versions.length * matrix.rows.length;
  return {
    matrix,
    results: { name: matrix.name, harness: matrix.harness.name, mode, complete, cells },
    versions,
    problems: unique(problems),
  };
}

/** Reuses the parts of a cell that are as on the version before, so that hundreds of versions fit in memory. */
function shareWith(previous: Cell | undefined, cell: Cell): Cell {
  if (!previous) return cell;
  const shared = reuseEqualValues(previous, cell);
  if (shared.facts !== previous.facts) shared.facts = reuseEqualValues(previous.facts, cell.facts);
  return shared;
}

function reuseEqualValues<T extends object>(old: T, fresh: T): T {
  const result = { ...fresh };
  for (const key of Object.keys(fresh) as (keyof T)[]) if (isSameJson(old[key], fresh[key])) result[key] = old[key];
  return result;
}

function chooseVersions(
  stored: string[],
  on: string[],
  { harness, name }: Matrix,
  cellsOn: (version: string) => Cell[],
): string[] {
  const chosen = on.flatMap(splitSpecs).flatMap((written) => {
    if (stored.includes(written)) return [written];
    const { kind, text } = parseSpec(written, harness);
    const matching =
      kind === 'tag'
        ? stored.filter((version) => text === 'latest' && semver.valid(version)).slice(-1)
        : stored.filter((version) =>
            kind === 'exact' || kind === 'range'
              ? semver.satisfies(version, text)
              : cellsOn(version).some(({ source }) => source !== 'npm'),
          );
    if (matching.length > 0 || stored.length === 0) return matching;
    throw new UsageError(`No results of ${name} are stored for ${written}. Stored: ${stored.join(', ')}.`);
  });
  return stored.filter((version) => chosen.includes(version));
}
