import { type Cell, hasFacts } from '../core/cell.js';
import type { Selector } from '../core/fact.js';
import type { Row } from '../core/row.js';
import { fromNpm, type Target } from '../core/target.js';
import { type Change, compareCells, verdict } from '../derive/compare.js';
import { isOpen } from '../facts/definition.js';
import { catalogue } from '../harness/registry.js';
import { comparedFacts, isNamed, isRequiredElsewhere } from '../matrix/expectations.js';
import type { Matrix } from '../matrix/matrix.js';
import { type CellRequest, cellsOf } from '../run/cell.js';
import { RunError } from '../support/errors.js';
import { plural } from '../support/text.js';
import { measuredIn, nextRound, pairsOf, type Series, untestable } from './search.js';

export const defaultStride = 8;

export interface HistoryJob {
  matrix: Matrix;
  rows: Row[];
  /** Oldest first, both ends included. */
  versions: string[];
  /** Names and globs. With none, the compared facts and the verdict are followed. */
  facts: string[];
  stride: number;
  stored: (request: CellRequest) => Cell | undefined;
  /** Runs cells of one release. `next` is the release that will be asked for after it, where that is known. */
  run: (requests: CellRequest[], next?: Target) => Promise<Cell[]>;
  say?: (message: string) => void;
  /** How the progress names a release. */
  label?: (version: string) => string;
}

/** How each release is known. Every release of the range is in one of these lists. */
export interface Coverage {
  measured: string[];
  /** Not run, and taken to be like the equal measured releases on both sides. */
  inferred: string[];
  /** They would not install or start, or `requires` leaves them out. */
  untestable: string[];
  /** Not run, and lying among the untestable releases at an end of the range. */
  unknown: string[];
}

export interface History extends Coverage {
  /** Oldest first, each between neighbouring testable releases. */
  changes: Change[];
  /** The releases that this search ran, in that order. Stored cells don't count. */
  tried: string[];
  rows: (Coverage & { row: string })[];
  errors: { row: string; version: string; error: string }[];
  /** The names and globs that no measured cell has a value for. */
  unobserved: string[];
}

interface Track extends Series<Cell> {
  row: Row;
  samples: Map<number, Cell | typeof untestable>;
  changes(before: Cell, after: Cell): Change[];
}

/** Finds the releases at which the chosen facts of each row changed. */
export async function history(job: HistoryJob): Promise<History> {
  const { matrix, versions, facts, stride } = job;
  const targets = versions.map((version) => fromNpm(matrix.harness, version));
  const tracks = job.rows.map((row) => trackOf(job, row, targets));
  const tried: string[] = [];
  const errors: History['errors'] = [];

  const plan = () => nextRound(versions.length, tracks, stride);
  for (let round = plan(); round.length > 0; round = plan()) {
    for (const [place, { index, series }] of round.entries()) {
      const target = targets[index] as Target;
      const { version } = target;
      const rows = series.map(({ row }) => row);
      job.say?.(
        `[${tried.length + 1}/${tried.length + round.length - place}+] ${job.label?.(version) ?? version}: ${plural(rows.length, 'row')}`,
      );
      const following = round[place + 1];
      const cells = await job.run(cellsOf(rows, [target]), following && targets[following.index]);
      const obstacle = cells.find(({ fault }) => fault === 'environment');
      if (obstacle) throw new RunError(`The search stopped at ${version}. ${obstacle.error}`);
      tried.push(version);
      for (const [at, { row, samples }] of series.entries()) {
        const cell = cells[at] as Cell;
        samples.set(index, hasFacts(cell) ? cell : untestable);
        if (cell.error !== null) errors.push({ row: row.id, version, error: cell.error });
      }
    }
  }

  const cellsIn = (track: Track) => measuredIn(track).map(([, cell]) => cell);
  const changes = tracks
    .flatMap((track) => pairsOf(cellsIn(track)).flatMap(([before, after]) => track.changes(before, after)))
    .sort((a, b) => versions.indexOf(a.to) - versions.indexOf(b.to));
  const isObserved = (pattern: string) =>
    isNamed([pattern], verdict) ||
    tracks
      .flatMap(cellsIn)
      .some((cell) => Object.entries(cell.facts).some(([name, value]) => value !== null && isNamed([pattern], name)));
  return {
    changes,
    tried,
    ...coverageOf(tracks, versions),
    rows: tracks.map((track) => ({ row: track.row.id, ...coverageOf([track], versions) })),
    errors: errors.sort((a, b) => versions.indexOf(a.version) - versions.indexOf(b.version)),
    unobserved: facts.filter((pattern) => !isObserved(pattern)),
  };
}

function trackOf({ matrix, facts, stored }: HistoryJob, row: Row, targets: Target[]): Track {
  const compared = comparedFacts(matrix, row, 'scripted');
  const selected: Selector = (fact) => (facts.length > 0 ? isNamed(facts, fact) : fact === verdict || compared(fact));
  const changes = (before: Cell, after: Cell) =>
    compareCells(before, after, selected).filter(({ fact }) => selected(fact));
  // A fact without a source compares as equal to anything, so it could hide the changes after its source appeared.
  const sourceless = ({ unsupported }: Cell) =>
    unsupported.filter((name) => selected(name) || facts.some((fact) => catalogue.definitionOf(fact)?.name === name));
  const differs = (a: Cell, b: Cell) =>
    changes(a, b).length > 0 || sourceless(a).sort().join() !== sourceless(b).sort().join();

  const samples: Track['samples'] = new Map();
  for (const [index, target] of targets.entries()) {
    if (isRequiredElsewhere(row, target.version)) samples.set(index, untestable);
    else {
      const cell = stored({ row, target });
      if (cell && hasFacts(cell) && isLikeFresh(row, cell, selected)) samples.set(index, cell);
    }
  }
  return { row, samples, changes, differs };
}

/** Whether each chosen fact of a stored cell can be compared with a new run's. One that can't would hide a change. */
function isLikeFresh(row: Row, cell: Cell, selected: Selector): boolean {
  const families = catalogue.definitions.filter(isOpen).filter(({ name }) => selected(name));
  return (
    families.every(({ name, revision }) => cell.revisions[name] === revision) &&
    [...catalogue.dueFor(row).keys(), ...Object.keys(cell.facts)].filter(selected).every((fact) => {
      const revision = catalogue.definitionOf(fact)?.revision;
      return !cell.runs?.values[fact] && (revision === undefined || catalogue.revisionIn(cell, fact) === revision);
    })
  );
}

/** Of several rows, a release counts as the first of these that it is for any row whose `requires` takes it. */
const precedence = ['untestable', 'measured', 'inferred', 'unknown'] as const;

function coverageOf(tracks: Track[], versions: string[]): Coverage {
  const coverage: Coverage = { measured: [], inferred: [], untestable: [], unknown: [] };
  const spans = tracks.map((track) => ({ ...track, measured: measuredIn(track).map(([index]) => index) }));
  for (const [index, version] of versions.entries()) {
    const states = spans
      .filter(({ row }) => !isRequiredElsewhere(row, version))
      .map(({ samples, measured }) => {
        if (samples.has(index)) return samples.get(index) === untestable ? 'untestable' : 'measured';
        return (measured[0] ?? index) < index && index < (measured.at(-1) ?? index) ? 'inferred' : 'unknown';
      });
    coverage[precedence.find((state) => states.includes(state)) ?? 'untestable'].push(version);
  }
  return coverage;
}
