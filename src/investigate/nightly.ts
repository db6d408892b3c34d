import semver from 'semver';
import { type Cell, hasFacts, isOutOfDate, type Mode, type Observation } from '../core/cell.js';
import type { Row } from '../core/row.js';
import { answers, judge } from '../derive/judge.js';
import { askedFacts, comparedFacts } from '../matrix/expectations.js';
import type { Matrix } from '../matrix/matrix.js';
import type { Findings, NightlyState, RowState } from '../store/nightly-state.js';
import { keepAside } from '../store/observation-format.js';
import { fitToRow } from '../store/open-cell.js';
import { followRow } from './nightly-row.js';

/** After failing to install on this many runs, a release is reported and skipped. */
export const installAttempts = 3;

export interface Night extends Findings {
  /** The release on which a baseline was recorded, at first or after an edit. */
  baseline: string | null;
  /** The newest release that has been dealt with. */
  position: string | null;
  /** Why the run stopped before the newest release. The next run starts there. */
  stopped: string | null;
  /** Rows that fail or can't run, as they did before. */
  standing: { failing: string[]; broken: string[] };
}

export interface NightlyJob {
  matrix: Matrix;
  mode: Mode;
  /** The releases to consider, oldest first. There is at least one. */
  releases: string[];
  state: NightlyState | undefined;
  /** `next` may be installed meanwhile. */
  run(rows: Row[], version: string, next?: string): Promise<Cell[]>;
  /** The stored cell of a row, with the facts that its recording can add. */
  recall(row: Row, version: string): Cell | undefined;
  save(state: NightlyState): Promise<void>;
}

export const noFindings = (): Findings => ({ checked: [], changes: [], broken: [], skipped: [], warnings: [] });

/** Checks every release since the last one checked. The findings stay in the state until the caller has told them. */
export async function checkReleases(job: NightlyJob): Promise<Night> {
  const { matrix, releases } = job;
  const newest = releases.at(-1) ?? '';
  const state = structuredClone(job.state) ?? {
    harness: matrix.harness.name,
    position: newest,
    baseline: newest,
    rows: [],
    failedInstalls: null,
    unreported: noFindings(),
  };
  state.rows = matrix.rows.flatMap((row) => {
    const entry = state.rows.find(({ cell }) => cell.row === row.id);
    if (!entry) return [];
    const cell = bringUpToDate(entry.cell, row, job);
    return { ...entry, cell, status: judge(matrix, row, cell, job.mode).status };
  });
  const pending = releases.filter((version) => semver.gt(version, state.position));
  const edited = matrix.rows.filter((row) => {
    const entry = state.rows.find(({ cell }) => cell.row === row.id);
    return !entry || !isCurrent(entry.cell, row, job);
  });

  if (edited.length > 0) {
    const stopped = await runBaseline(state, edited, job, pending[0]);
    if (stopped && !job.state) return stoppedNight(stopped);
    if (!job.state) state.unreported.checked.push(state.baseline);
    await job.save(state);
    if (stopped) return stoppedNight(stopped, state);
  }
  const baseline = edited.length > 0 ? state.baseline : null;

  for (const [index, version] of pending.entries()) {
    const cells = await runSurely(matrix.rows, version, state, job, pending[index + 1]);
    const stopped = advance(state, version, cells, job);
    await job.save(state);
    if (stopped) return summarise(state, baseline, stopped);
  }
  return summarise(state, baseline, null);
}

const isCurrent = (observation: Observation, row: Row, { matrix, mode }: NightlyJob): boolean =>
  !isOutOfDate(judge(matrix, row, observation, mode)) && answers(row, observation, askedFacts(matrix, row, mode));

/** A new marker or expectation needs no session while the stored cell's recording can answer it. */
function bringUpToDate(stored: Observation, row: Row, job: NightlyJob): Observation {
  const observation = fitToRow(job.matrix, row, stored, job.mode);
  const recalled = !isCurrent(observation, row, job) && job.recall(row, observation.version);
  return recalled && recalled.digest === observation.digest ? asStored(recalled, row, job) : observation;
}

/** Gives new and edited rows a cell to be compared with, or returns why it can't. */
async function runBaseline(state: NightlyState, rows: Row[], job: NightlyJob, next?: string): Promise<string | null> {
  const references = new Map<RowState, Cell>();
  // A row that couldn't run has missed releases. Run as it now is on its last good one, it shows what they changed.
  for (const row of rows) {
    const entry = state.rows.find(({ cell }) => cell.row === row.id);
    if (entry?.goodOn === undefined || entry.goodOn === state.baseline) continue;
    const [cell] = (await job.run([row], entry.goodOn)) as [Cell];
    if (cell.fault === 'environment') return cell.error;
    if (hasFacts(cell)) references.set(entry, asStored(cell, row, job));
  }
  const cells = await runSurely(rows, state.baseline, state, job, next);
  const obstacle = obstacleIn(cells);
  if (!obstacle) {
    for (const [entry, cell] of references) Object.assign(entry, { cell, steady: undefined });
    record(state, cells, job);
    return null;
  }

  const older = job.releases.findLast((version) => semver.lt(version, state.baseline));
  const stopped = job.state && older ? waitFor(state, obstacle) : obstacle.error;
  if (stopped || !older) return stopped;
  state.baseline = older;
  return runBaseline(state, rows, job, next);
}

/** A session that newly fails is run once more, so that a passing fault doesn't cost a row its release. */
async function runSurely(rows: Row[], version: string, state: NightlyState, job: NightlyJob, next?: string) {
  const cells = await job.run(rows, version, next);
  const known = new Set(state.rows.filter(({ isBroken }) => isBroken).map(({ cell }) => cell.row));
  const doubtful = new Set(
    cells.filter(({ fault, row }) => fault === 'session' && !known.has(row)).map(({ row }) => row),
  );
  if (doubtful.size === 0 || obstacleIn(cells)) return cells;
  const again = await job.run(
    rows.filter(({ id }) => doubtful.has(id)),
    version,
  );
  return [...cells.filter(({ row }) => !doubtful.has(row)), ...again];
}

/** An error that says nothing of how the release behaves. */
const obstacleIn = (cells: Cell[]): Cell | undefined =>
  cells.find(({ fault }) => fault === 'install' || fault === 'environment');

/** Why the run stops at an obstacle; `null` once its release has been given up on. */
function waitFor(state: NightlyState, { fault, version, error }: Cell): string | null {
  if (fault === 'environment') return error;
  const count = (state.failedInstalls?.version === version ? state.failedInstalls.count : 0) + 1;
  state.failedInstalls = count < installAttempts ? { version, count } : null;
  if (state.failedInstalls)
    return `${error} That is attempt ${count} of ${installAttempts}; after the last it is skipped.`;
  state.unreported.skipped.push({ version, error: error ?? '' });
  return null;
}

/** Moves the state past a release, or returns why it can't be. */
function advance(state: NightlyState, version: string, cells: Cell[], job: NightlyJob): string | null {
  const obstacle = obstacleIn(cells);
  const stopped = obstacle && waitFor(state, obstacle);
  if (stopped) return stopped;
  if (!obstacle) {
    record(state, cells, job);
    state.baseline = version;
    state.unreported.checked.push(version);
  }
  state.position = version;
  state.failedInstalls = null;
  return null;
}

function record(state: NightlyState, cells: Cell[], job: NightlyJob): void {
  const entries = new Map(state.rows.map((entry) => [entry.cell.row, entry]));
  const ran = new Map(cells.map((cell) => [cell.row, cell]));
  state.rows = job.matrix.rows.flatMap((row) => {
    const [known, cell] = [entries.get(row.id), ran.get(row.id)];
    if (!cell) return known ?? [];
    const last = known && { ...known, cell: judge(job.matrix, row, known.cell, job.mode) };
    return followRow(last, asStored(cell, row, job), comparedFacts(job.matrix, row, job.mode), state.unreported);
  });
}

const asStored = (cell: Cell, row: Row, { matrix, mode }: NightlyJob): Cell =>
  keepAside(cell, askedFacts(matrix, row, mode));

function summarise(state: NightlyState | undefined, baseline: string | null, stopped: string | null): Night {
  const { unreported = noFindings(), rows = [], position = null } = state ?? {};
  const failing = rows.filter(({ status, isBroken }) => !isBroken && status === 'failed').map(({ cell }) => cell.row);
  const broken = rows
    .filter(({ cell, isBroken }) => isBroken && unreported.broken.every(({ row }) => row !== cell.row))
    .map(({ cell }) => cell.row);
  return { ...unreported, baseline, position, stopped, standing: { failing, broken } };
}

/** A night on which nothing could be checked. */
export const stoppedNight = (reason: string, state?: NightlyState): Night => summarise(state, null, reason);
