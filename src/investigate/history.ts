import { type Cell, hasFacts } from '../core/cell.js';
import type { Selector } from '../core/fact.js';
import type { Row } from '../core/row.js';
import { fromNpm, type Target } from '../core/target.js';
import { type Change, verdict } from '../derive/compare.js';
import { isOpenFamily } from '../facts/definition.js';
import { catalogue } from '../harness/registry.js';
import type { Matrix } from '../matrix/matrix.js';
import { comparedFacts, isSkippedOnVersion, matchesAnyPattern } from '../matrix/rows/expectations.js';
import { type CellRequest, cellsOf, throwIfMachineFailed } from '../run/cell.js';
import type { Findings } from '../store/nightly-state.js';
import { plural } from '../support/text.js';
import { Boundaries, confirmDoubts } from './boundaries.js';
import type { ConfirmJob, Pair, Rerun } from './confirm.js';
import { measuredIn, nextRound, pairsOf, type Series, untestable } from './search.js';

export const defaultStride = 8;

interface HistorySearch extends Pick<ConfirmJob, 'update'> {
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
export interface ReleaseCoverage {
  measured: string[];
  /** These were not run, and are taken to be like the equal measured releases on both sides. */
  inferred: string[];
  /** These would not install or start, or `requires` leaves them out. */
  untestable: string[];
  /** These were not run, and lie among the untestable releases at an end of the range. */
  unknown: string[];
}

export interface History extends ReleaseCoverage, Pick<Findings, 'unstable'> {
  /** False if a session failed in a way that leaves the answer open. */
  complete: boolean;
  /** Oldest first, each between neighbouring testable releases. */
  changes: Change[];
  /** The releases that this search ran, in that order. Stored cells don't count. */
  tried: string[];
  rows: (ReleaseCoverage & { row: string })[];
  errors: { row: string; version: string; error: string }[];
  /** The names and globs that no measured cell has a value for. */
  unobserved: string[];
}

interface Track extends Series<Cell> {
  row: Row;
  samples: Map<number, Cell | typeof untestable>;
  boundaries: Boundaries;
}

/** Finds the releases at which the chosen facts of each row changed. If any session had to run, each change is confirmed. */
export async function history(job: HistorySearch): Promise<History> {
  const { matrix, versions, facts, stride } = job;
  const targets = versions.map((version) => fromNpm(matrix.harness, version));
  const tracks = job.rows.map((row) => trackOf(job, row, targets));
  const tried: string[] = [];
  const failed: Cell[] = [];
  const say = (place: string, version: string, rows: Row[]) =>
    job.say?.(`[${place}] ${job.label?.(version) ?? version}: ${plural(rows.length, 'row')}`);
  const run = async (rows: Row[], version: string, next?: Target) => {
    const cells = await job.run(cellsOf(rows, [fromNpm(matrix.harness, version)]), next);
    throwIfMachineFailed(cells, () => `The search stopped at ${version}.`);
    if (!tried.includes(version)) tried.push(version);
    return cells;
  };

  const search = async () => {
    const plan = () => nextRound(versions.length, tracks, stride);
    for (let round = plan(); round.length > 0; round = plan()) {
      for (const [place, { index, series }] of round.entries()) {
        const version = versions[index] as string;
        const rows = series.map(({ row }) => row);
        say(`${tried.length + 1}/${tried.length + round.length - place}+`, version, rows);
        const following = round[place + 1];
        const cells = await run(rows, version, following && targets[following.index]);
        for (const [at, { samples, boundaries }] of series.entries()) {
          const cell = cells[at] as Cell;
          samples.set(index, hasFacts(cell) ? cell : untestable);
          boundaries.addFresh(cell);
          if (cell.error !== null) failed.push(cell);
        }
      }
    }
  };
  const rerun: Rerun = (rows, version) => {
    say('again', version, rows);
    return run(rows, version);
  };

  // A second run replaces its sample, which can move a boundary, so the search goes on after each confirmation.
  await search();
  for (let doubts = doubtsIn(tracks); tried.length > 0 && doubts.length > 0; doubts = doubtsIn(tracks)) {
    for (const { track, latest } of await confirmDoubts(doubts, { rerun, update: job.update })) {
      for (const cell of [latest.before, latest.after]) track.samples.set(versions.indexOf(cell.version), cell);
      failed.push(...latest.errors);
    }
    await search();
  }

  const changes = tracks
    .flatMap((track) => pairsOf(cellsIn(track)).flatMap(([before, after]) => track.boundaries.changes(before, after)))
    .sort((a, b) => versions.indexOf(a.to) - versions.indexOf(b.to));
  const byRelease = (a: { version: string }, b: { version: string }) =>
    versions.indexOf(a.version) - versions.indexOf(b.version);
  const isObserved = (pattern: string) =>
    matchesAnyPattern([pattern], verdict) ||
    tracks
      .flatMap(cellsIn)
      .some((cell) =>
        Object.entries(cell.facts).some(([name, value]) => value !== null && matchesAnyPattern([pattern], name)),
      );
  return {
    complete: !failed.some((cell) => leavesAnswerOpen(cell, changes)),
    changes,
    unstable: tracks.flatMap(({ boundaries }) => boundaries.unstable()).sort(byRelease),
    tried,
    ...coverageOf(tracks, versions),
    rows: tracks.map((track) => ({ row: track.row.id, ...coverageOf([track], versions) })),
    errors: failed.map(({ row, version, error }) => ({ row, version, error: error ?? '' })).sort(byRelease),
    unobserved: facts.filter((pattern) => !isObserved(pattern)),
  };
}

const cellsIn = (track: Track): Cell[] => measuredIn(track).map(([, cell]) => cell);

/** Each row's oldest pair of neighbours whose difference is not confirmed yet. */
const doubtsIn = (tracks: Track[]): { track: Track; pair: Pair }[] =>
  tracks.flatMap((track) => {
    const [pair] = pairsOf(cellsIn(track)).flatMap(([before, after]) => track.boundaries.doubt(before, after) ?? []);
    return pair ? { track, pair } : [];
  });

/**
 * A release that won't install or lacks a flag can never be tested. A session that was cut short says nothing of its
 * release, and any other error may hide the very change that its row didn't show.
 */
const leavesAnswerOpen = ({ row, fault, errorCode }: Cell, changes: Change[]): boolean =>
  errorCode === 'cut-short' ||
  (fault === 'session' && errorCode !== 'flag-rejected' && changes.every((change) => change.row !== row));

function trackOf({ matrix, facts, stored }: HistorySearch, row: Row, targets: Target[]): Track {
  const compared = comparedFacts(matrix, row, 'scripted');
  const selected: Selector = (fact) =>
    facts.length > 0 ? matchesAnyPattern(facts, fact) : fact === verdict || compared(fact);
  const boundaries = new Boundaries(row, selected);
  // A fact without a source compares as equal to anything, so it could hide the changes after its source appeared.
  const sourceless = ({ unsupported }: Cell) =>
    unsupported.filter((name) => selected(name) || facts.some((fact) => catalogue.definitionOf(fact)?.name === name));
  const differs = (a: Cell, b: Cell) =>
    boundaries.between(a, b).length > 0 || sourceless(a).sort().join() !== sourceless(b).sort().join();

  const samples: Track['samples'] = new Map();
  for (const [index, target] of targets.entries()) {
    if (isSkippedOnVersion(row, target.version)) samples.set(index, untestable);
    else {
      const cell = stored({ row, target });
      if (cell && hasFacts(cell) && isLikeFresh(row, cell, selected)) samples.set(index, cell);
    }
  }
  return { row, samples, boundaries, differs };
}

/** Whether each chosen fact of a stored cell can be compared with a new run's. A fact that can't be compared would hide a change. */
function isLikeFresh(row: Row, cell: Cell, selected: Selector): boolean {
  const families = catalogue.definitions.filter(isOpenFamily).filter(({ name }) => selected(name));
  return (
    families.every(({ name, revision }) => cell.revisions[name] === revision) &&
    [...catalogue.dueFor(row).keys(), ...Object.keys(cell.facts)].filter(selected).every((fact) => {
      const revision = catalogue.definitionOf(fact)?.revision;
      return !cell.runs?.values[fact] && (revision === undefined || catalogue.revisionIn(cell, fact) === revision);
    })
  );
}

/** With several rows, a release gets the first of these states that it has in any row whose `requires` includes it. */
const precedence = ['untestable', 'measured', 'inferred', 'unknown'] as const;

function coverageOf(tracks: Track[], versions: string[]): ReleaseCoverage {
  const coverage: ReleaseCoverage = { measured: [], inferred: [], untestable: [], unknown: [] };
  const spans = tracks.map((track) => ({ ...track, measured: measuredIn(track).map(([index]) => index) }));
  for (const [index, version] of versions.entries()) {
    const states = spans
      .filter(({ row }) => !isSkippedOnVersion(row, version))
      .map(({ samples, measured }) => {
        if (samples.has(index)) return samples.get(index) === untestable ? 'untestable' : 'measured';
        return (measured[0] ?? index) < index && index < (measured.at(-1) ?? index) ? 'inferred' : 'unknown';
      });
    coverage[precedence.find((state) => states.includes(state)) ?? 'untestable'].push(version);
  }
  return coverage;
}
