import semver from 'semver';
import { type Cell, hasFacts, isOutOfDate, type Observation } from '../../core/cell.js';
import type { Row } from '../../core/row.js';
import { answers, judge } from '../../derive/judge.js';
import { isBehind, isLaunchedAsToday } from '../../derive/revisions.js';
import { catalogue } from '../../harness/registry.js';
import { askedFacts, comparedFacts } from '../../matrix/rows/expectations.js';
import type { NightlyState } from '../../store/nightly-state.js';
import { fitToRow } from '../../store/open-cell.js';
import { RunError } from '../../support/errors.js';
import { filterMap } from '../../support/json.js';
import { installAttempts, type Night, type NightlyJob, noFindings, stoppedNight, summarise } from './night.js';
import { baselineCause, newFailures, recordCells, reportFailure, stateOf } from './record.js';

/**
 * Checks every release since the last one checked. Before it runs anything on a release it yields that version, so
 * that several matrices can take turns. The findings stay in the state until the caller has reported them.
 */
export async function* checkReleases(job: NightlyJob): AsyncGenerator<string, Night> {
  const { matrix, releases } = job;
  const newest = releases.at(-1) ?? '';
  const blank = { harness: matrix.harness.name, position: newest, baseline: newest, rows: [], failedInstalls: null };
  const state: NightlyState = structuredClone(job.state) ?? { ...blank, unreported: noFindings() };
  const pending = releases.filter((version) => semver.gt(version, state.position));
  const edited = reviewRows(state, job);
  let isUpgraded =
    edited.length > 0 && edited.every((row) => baselineCause(row, stateFor(state, row), job) === 'upgrade');
  const retried = matrix.rows.filter((row) => isKnownBroken(state, row.id) && !edited.includes(row));

  if (edited.length > 0) {
    yield state.baseline;
    const stopped = await runBaseline(state, edited, job, pending[0]);
    if (stopped && !job.state) return stoppedNight(stopped);
    if (stopped) {
      await job.save(state);
      return stoppedNight(stopped, state);
    }
  }
  if (retried.length > 0) {
    yield state.baseline;
    const cells = await job.run(retried, state.baseline, pending[0]);
    if (!obstacleIn(cells)) await recordCells(state, cells, job);
  }
  noteCoverage(state, job.state ? undefined : state.baseline);
  await job.save(state);
  let baseline = edited.length > 0 ? state.baseline : null;
  const night = (stopped: string | null): Night => ({ ...summarise(state, baseline, stopped), upgraded: isUpgraded });

  for (const [index, version] of pending.entries()) {
    yield version;
    const cells = await runWithRetry(matrix.rows, version, state, job, pending[index + 1]);
    const behind = rowsBehind(state, cells, job);
    let stopped = behind.length > 0 ? await runBaseline(state, behind, job) : null;
    if (behind.length > 0 && !stopped && baseline === null) [baseline, isUpgraded] = [state.baseline, true];
    stopped ??= await advance(state, version, cells, job);
    await job.save(state);
    if (stopped) return night(stopped);
  }
  return night(null);
}

const stateFor = ({ rows }: NightlyState, { id }: Row) => rows.find(({ cell }) => cell.row === id);

const isKnownBroken = ({ rows }: NightlyState, id: string): boolean =>
  rows.some(({ isBroken, cell }) => isBroken && cell.row === id);

/** The rows whose baseline an earlier probe recorded, and that lack a fact of these cells or hold it uncorrected. */
const rowsBehind = (state: NightlyState, cells: Cell[], { matrix, mode }: NightlyJob): Row[] =>
  matrix.rows.filter((row) => {
    const [known, cell] = [stateFor(state, row), cells.find((one) => one.row === row.id)];
    return !obstacleIn(cells) && known && cell && isBehind(known.cell, cell, comparedFacts(matrix, row, mode));
  });

/** Judges the stored rows by today's matrix, and returns those that need a new baseline. */
function reviewRows(state: NightlyState, job: NightlyJob): Row[] {
  const { matrix, mode } = job;
  const known = new Map(state.rows.map((entry) => [entry.cell.row, entry]));
  const edited = matrix.rows.filter((row) => {
    const entry = known.get(row.id);
    if (!entry) return true;
    entry.cell = bringUpToDate(entry.cell, row, job);
    if (!isCurrent(entry.cell, row, job)) return true;
    const cell = judge(matrix, row, entry.cell, mode);
    if (cell.status === 'error') return !entry.isBroken;
    if (newFailures(cell, entry).length > 0) reportFailure(cell, 'edit', state.unreported);
    const { status, failed } = stateOf(cell, row, job);
    Object.assign(entry, { status, failed });
    return false;
  });
  state.rows = matrix.rows.flatMap(({ id }) => known.get(id) ?? []);
  return edited;
}

const isCurrent = (observation: Observation, row: Row, { matrix, mode }: NightlyJob): boolean =>
  !isOutOfDate(judge(matrix, row, observation, mode)) && answers(row, observation, askedFacts(matrix, row, mode));

/** A new marker or expectation needs no session while the stored cell's recording can answer it. */
function bringUpToDate(stored: Observation, row: Row, job: NightlyJob): Observation {
  const observation = fitToRow(job.matrix, row, stored, job.mode);
  const recalled = !isCurrent(observation, row, job) && job.recall(row, observation.version);
  if (!recalled || recalled.digest !== observation.digest || !hasFacts(observation)) return observation;
  if (!isLaunchedAsToday(job.matrix.harness, observation)) return observation;
  const kept = filterMap(observation.facts, (fact) => catalogue.isComparable(fact, observation, recalled));
  return stateOf({ ...recalled, facts: { ...recalled.facts, ...kept } }, row, job).cell;
}

/** Gives new and edited rows a cell to be compared with, or returns why it can't. */
async function runBaseline(state: NightlyState, rows: Row[], job: NightlyJob, next?: string): Promise<string | null> {
  // A row that couldn't run has missed releases. Running the edited row on its last good release shows what they changed.
  for (const row of rows) {
    const entry = stateFor(state, row);
    if (entry?.goodOn === undefined || entry.goodOn === state.baseline) continue;
    let [cell] = (await job.run([row], entry.goodOn)) as [Cell];
    if (cell.error !== null && cell.fault !== 'environment') [cell] = (await job.run([row], entry.goodOn)) as [Cell];
    if (cell.fault === 'environment') return cell.error;
    if (!hasFacts(cell)) continue;
    if (newFailures(cell, entry).length > 0) reportFailure(cell, baselineCause(row, entry, job), state.unreported);
    Object.assign(entry, stateOf(cell, row, job), { isBroken: true, steady: undefined });
  }
  const cells = await runWithRetry(rows, state.baseline, state, job, next);
  const obstacle = obstacleIn(cells);
  if (!obstacle) {
    await recordCells(state, cells, job);
    return null;
  }

  const older = job.releases.findLast((version) => semver.lt(version, state.baseline));
  const stopped = job.state && older ? countObstacle(state, obstacle) : obstacle.error;
  if (stopped || !older) return stopped;
  state.baseline = older;
  return runBaseline(state, rows, job, next);
}

/** A session that newly fails is run once more, so that a passing fault doesn't cost a row its release. */
async function runWithRetry(rows: Row[], version: string, state: NightlyState, job: NightlyJob, next?: string) {
  const cells = await job.run(rows, version, next);
  const doubtful = cells.filter(({ fault, row }) => fault === 'session' && !isKnownBroken(state, row));
  if (doubtful.length === 0 || obstacleIn(cells)) return cells;
  const retried = rows.filter(({ id }) => doubtful.some(({ row }) => row === id));
  return [...cells.filter((cell) => !doubtful.includes(cell)), ...(await job.run(retried, version))];
}

/** The first cell with an error of the machine or the install, which says nothing of how the release behaves. */
const obstacleIn = (cells: Cell[]): Cell | undefined =>
  cells.find(({ fault }) => fault === 'environment') ?? cells.find(({ fault }) => fault === 'install');

/** Returns why the run stops at an obstacle, or `null` once its release has failed to install too often. */
function countObstacle(state: NightlyState, { fault, version, error }: Cell): string | null {
  if (fault === 'environment') return error;
  const count = (state.failedInstalls?.version === version ? state.failedInstalls.count : 0) + 1;
  state.failedInstalls = count < installAttempts ? { version, count } : null;
  if (state.failedInstalls)
    return `${error} That is attempt ${count} of ${installAttempts}; after the last it is skipped.`;
  state.unreported.skipped.push({ version, error: error ?? '' });
  return null;
}

/** Moves the state past a release, or returns why it can't. */
async function advance(state: NightlyState, version: string, cells: Cell[], job: NightlyJob): Promise<string | null> {
  const obstacle = obstacleIn(cells);
  const stopped = obstacle && countObstacle(state, obstacle);
  if (stopped) return stopped;
  if (!obstacle) {
    try {
      await recordCells(state, cells, job);
    } catch (error) {
      if (!(error instanceof RunError)) throw error;
      return error.message;
    }
    state.baseline = version;
    noteCoverage(state, version);
  }
  state.position = version;
  state.failedInstalls = null;
  return null;
}

/** A release counts as checked only if some row was meant to run on it. Reports once when every row is skipped. */
function noteCoverage(state: NightlyState, version: string | undefined): void {
  const isIdle = state.rows.every(({ status, isBroken }) => status === 'skipped' && !isBroken);
  if (isIdle && !state.isIdle) state.unreported.unchecked.push(state.baseline);
  if (!isIdle && version !== undefined) state.unreported.checked.push(version);
  state.isIdle = isIdle || undefined;
}
