import { type Cell, hasFacts, isOutOfDate } from '../../core/cell.js';
import type { Row } from '../../core/row.js';
import { verdict } from '../../derive/compare.js';
import { judge } from '../../derive/judge.js';
import { hasCorrectedFact, isBehind, isLaunchedAsToday } from '../../derive/revisions.js';
import { rowDigest } from '../../matrix/rows/digest.js';
import { askedFacts, comparedFacts } from '../../matrix/rows/expectations.js';
import type { Findings, NightlyState, RowState } from '../../store/nightly-state.js';
import { withAskedProse } from '../../store/observation-format.js';
import { type Doubt, runAgain } from '../confirm.js';
import { failedRuns, findNews, type Reruns } from '../row-news.js';
import type { NightlyJob } from './night.js';

interface Entry extends Doubt {
  known?: RowState;
}

/**
 * Records new cells in the state, and their news in its findings. If the machine gets in the way of a
 * confirmation, it throws and leaves the state as it was.
 */
export async function recordCells(state: NightlyState, cells: Cell[], job: NightlyJob): Promise<void> {
  const known = new Map(state.rows.map((entry) => [entry.cell.row, entry]));
  const ran = new Map(cells.map((cell) => [cell.row, cell]));
  const entries = job.matrix.rows.flatMap((row) => {
    const cell = ran.get(row.id);
    return cell ? toEntry(row, cell, known.get(row.id), job) : [];
  });
  const doubts = entries.filter(({ cell, known, reference }) => reference || newFailures(cell, known).length > 0);
  const rerunsOf = await runAgain(doubts, job.rerun);
  for (const entry of entries) known.set(entry.row.id, nextState(entry, rerunsOf(entry.row), state.unreported, job));
  state.rows = job.matrix.rows.flatMap(({ id }) => known.get(id) ?? []);
}

function toEntry(row: Row, cell: Cell, known: RowState | undefined, { matrix, mode }: NightlyJob): Entry {
  const last = known && judge(matrix, row, known.cell, mode);
  if (last?.digest !== cell.digest || isOutOfDate(last) || last.status === 'error') return { row, cell, known };
  const selected = comparedFacts(matrix, row, mode);
  if (last.version === cell.version && isBehind(last, cell, selected)) return { row, cell, known };
  return { row, cell, known, reference: { cell: last, steady: known?.steady, selected } };
}

function nextState(
  { row, cell, known, reference }: Entry,
  again: Reruns,
  findings: Findings,
  job: NightlyJob,
): RowState {
  const { version } = cell;
  if (cell.status === 'error') {
    if (!known?.isBroken) findings.broken.push({ row: row.id, version, error: cell.error ?? '' });
    const goodOn = known && hasFacts(known.cell) ? known.cell.version : known?.goodOn;
    const kept =
      reference && known
        ? known
        : { ...known, steady: undefined, status: known?.status ?? cell.status, cell: stateOf(cell, row, job).cell };
    return { ...kept, isBroken: true, goodOn };
  }
  if (known?.isBroken) findings.mended.push({ row: row.id, version });

  if (reference) {
    const news = findNews(reference, cell, again);
    findings.changes.push(...news.changes);
    findings.unstable.push(...news.unstable);
    findings.warnings.push(...news.warnings);
    findings.failing.push(...news.failing.map((item) => ({ row: row.id, version, ...item })));
    return { ...stateOf(news.cell, row, job), steady: news.steady };
  }

  const second = again(version);
  if (second?.status === 'ok' && failedRuns(cell) < 2) {
    findings.unstable.push({ row: row.id, fact: verdict, version });
    return stateOf(second, row, job);
  }
  if (newFailures(cell, known).length > 0) reportFailure(cell, baselineCause(row, known, job), findings);
  return stateOf(cell, row, job);
}

/** Why a row's baseline is recorded. */
export function baselineCause(row: Row, known: RowState | undefined, { matrix, state }: NightlyJob) {
  if (!state) return 'baseline';
  if (known?.cell.digest !== rowDigest(matrix.harness, row)) return 'edit';
  return !isLaunchedAsToday(matrix.harness, known.cell) || hasCorrectedFact(known.cell) ? 'upgrade' : 'edit';
}

/** The failed facts of a cell that were not reported before. An older state doesn't list a row's failed facts. */
export const newFailures = ({ failures }: Cell, known: RowState | undefined): string[] =>
  failures
    .map(({ fact }) => fact)
    .filter((fact) => known?.status !== 'failed' || known.failed?.includes(fact) === false);

export function reportFailure(
  { row, version, failures }: Cell,
  cause: Findings['failing'][number]['cause'],
  findings: Findings,
): void {
  findings.failing.push({ row, version, cause, failures });
}

export const stateOf = (cell: Cell, row: Row, { matrix, mode }: NightlyJob): RowState => ({
  cell: withAskedProse(cell, askedFacts(matrix, row, mode)),
  status: cell.status,
  failed: cell.status === 'failed' ? cell.failures.map(({ fact }) => fact) : undefined,
  isBroken: false,
});
