import semver from 'semver';
import type { Cell, Mode } from '../facts/cell.js';
import { compareCells } from '../facts/compare.js';
import type { Matrix, Row } from '../matrix/model.js';
import { comparedFacts, keptFacts, rowDigest } from '../matrix/resolve.js';
import type { Findings, NightlyState } from '../results/nightly-state.js';
import { withoutFacts } from '../results/shelf.js';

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
  save(state: NightlyState): Promise<void>;
}

export const noFindings = (): Findings => ({ checked: [], changes: [], broken: [], skipped: [] });

/** Checks every release since the last one checked. The findings stay in the state until the caller has told them. */
export async function checkReleases(job: NightlyJob): Promise<{ night: Night; state: NightlyState | undefined }> {
  const { matrix, releases } = job;
  const newest = releases.at(-1) ?? '';
  const state = structuredClone(job.state) ?? {
    position: newest,
    baseline: newest,
    rows: [],
    failedInstalls: null,
    untold: noFindings(),
  };
  const digests = new Map(matrix.rows.map((row) => [row.id, rowDigest(matrix, row)]));
  state.rows = state.rows.filter(({ cell }) => digests.get(cell.row) === cell.digest);
  const pending = releases.filter((version) => semver.gt(version, state.position));

  const known = new Set(state.rows.map(({ cell }) => cell.row));
  const edited = matrix.rows.filter(({ id }) => !known.has(id));
  const baseline = edited.length > 0 ? state.baseline : null;
  if (baseline) {
    const cells = await job.run(edited, baseline, pending[0]);
    const stopped = obstacleIn(cells)?.error;
    if (stopped) return { night: summarise(job.state, null, stopped), state: job.state };
    record(state, cells, job);
    if (!job.state) state.untold.checked.push(baseline);
    await job.save(state);
  }

  for (const [index, version] of pending.entries()) {
    const cells = await job.run(matrix.rows, version, pending[index + 1]);
    const stopped = advance(state, version, cells, job);
    await job.save(state);
    if (stopped) return { night: summarise(state, baseline, stopped), state };
  }
  return { night: summarise(state, baseline, null), state };
}

/** An error that says nothing of how the release behaves. */
const obstacleIn = (cells: Cell[]): Cell | undefined =>
  cells.find(({ fault }) => fault === 'install' || fault === 'environment');

/** Moves the state past a release, or returns why it can't be. */
function advance(state: NightlyState, version: string, cells: Cell[], job: NightlyJob): string | null {
  const obstacle = obstacleIn(cells);
  if (obstacle?.fault === 'environment') return obstacle.error;
  if (obstacle) {
    const count = (state.failedInstalls?.version === version ? state.failedInstalls.count : 0) + 1;
    state.failedInstalls = { version, count };
    if (count < installAttempts)
      return `${obstacle.error} That is attempt ${count} of ${installAttempts}; after the last it is skipped.`;
    state.untold.skipped.push({ version, error: obstacle.error ?? '' });
  } else {
    record(state, cells, job);
    state.baseline = version;
    state.untold.checked.push(version);
  }
  state.position = version;
  state.failedInstalls = null;
  return null;
}

function record(state: NightlyState, cells: Cell[], { matrix, mode }: NightlyJob): void {
  const entries = new Map(state.rows.map((entry) => [entry.cell.row, entry]));
  const ran = new Map(cells.map((cell) => [cell.row, cell]));
  state.rows = matrix.rows.flatMap((row) => {
    const [last, whole] = [entries.get(row.id), ran.get(row.id)];
    if (!whole) return last ?? [];
    const isKept = keptFacts(matrix, row, mode);
    const cell = withoutFacts({ ...whole, evidence: null }, (fact) => !isKept(fact));
    if (cell.status === 'error') {
      if (!last?.isBroken) state.untold.broken.push({ row: row.id, version: cell.version, error: cell.error ?? '' });
      return { cell: last?.cell ?? cell, isBroken: true };
    }
    if (last) state.untold.changes.push(...compareCells(last.cell, cell, comparedFacts(matrix, row, mode)));
    return { cell, isBroken: false };
  });
}

function summarise(state: NightlyState | undefined, baseline: string | null, stopped: string | null): Night {
  const { untold = noFindings(), rows = [], position = null } = state ?? {};
  const failing = rows
    .filter(({ cell, isBroken }) => !isBroken && cell.status === 'failed')
    .map(({ cell }) => cell.row);
  const broken = rows
    .filter(({ cell, isBroken }) => isBroken && untold.broken.every(({ row }) => row !== cell.row))
    .map(({ cell }) => cell.row);
  return { ...untold, baseline, position, stopped, standing: { failing, broken } };
}

/** A night on which nothing could be checked. */
export const stoppedNight = (reason: string): Night => summarise(undefined, null, reason);
