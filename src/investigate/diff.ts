import { type Cell, hasFacts, type Mode } from '../core/cell.js';
import type { Row } from '../core/row.js';
import type { Target } from '../core/target.js';
import { type Change, changedFacts, rankOf } from '../derive/compare.js';
import { catalogue } from '../harness/registry.js';
import { splitHarness } from '../install/harness-spec.js';
import { selectRow, selectRows } from '../matrix/find.js';
import type { Matrix, MatrixSet } from '../matrix/matrix.js';
import { comparedFacts } from '../matrix/rows/expectations.js';
import { checkRunsOn, matricesNamedBy, selectOneHarness } from '../matrix/rows/select-harness.js';
import { CachedRunner } from '../run/cached-runner.js';
import { cellsOf } from '../run/cell.js';
import type { Pool } from '../run/pool.js';
import { Runner } from '../run/runner.js';
import { labelOf } from '../store/layout.js';
import type { Findings } from '../store/nightly-state.js';
import { ResultStore } from '../store/result-store.js';
import { UsageError } from '../support/errors.js';
import { unique } from '../support/json.js';
import { diffReleases } from './diff-releases.js';

/** What differs between the two sides: the release, the row or the harness. */
type DiffForm = 'releases' | 'rows' | 'harnesses';

interface PlannedSide {
  matrix: Matrix;
  /** Each is compared with the row at the same place on the other side. */
  rows: Row[];
  /** The version as the user named it. Between rows, the default is the matrix's newest. */
  specs?: string[];
}

interface DiffPlan {
  form: DiffForm;
  sides: [PlannedSide, PlannedSide];
}

export interface DiffSide extends PlannedSide {
  version: string;
  /** What a change's `from` or `to` calls this side: its version, its row, or its harness and version. */
  label: string;
}

export interface Diff extends Partial<Pick<Findings, 'unstable'>> {
  form: DiffForm;
  mode: Mode;
  from: DiffSide;
  to: DiffSide;
  cells: Cell[];
  changes: Change[];
  /** Between harnesses: the rows that one side skips, and the facts for which only one side has a source. */
  notCompared?: { rows: string[]; facts: string[] };
  /** The cells that ended in an error. */
  errors: Cell[];
  /** Sentences about results that could not be stored. */
  problems: string[];
}

/** The flags `--rows`, `--row` and `--on`. */
interface DiffFlags {
  rows?: string[];
  row?: string[];
  on?: string[];
}

/** Works out the two sides from the command's arguments, and refuses what can't be compared. It runs nothing. */
export function planDiff(set: MatrixSet, versions: string[], flags: DiffFlags): DiffPlan {
  const plan = flags.rows ? planRows(set, versions, flags) : planVersions(set, versions, flags);
  for (const { matrix, rows } of plan.sides) checkRunsOn(matrix, rows);
  return plan;
}

function planRows(set: MatrixSet, versions: string[], { rows: [a, b, ...more] = [], row, on }: DiffFlags): DiffPlan {
  if (b === undefined || more.length > 0) throw new UsageError('--rows takes two rows: probe diff MATRIX --rows A B.');
  if (versions.length > 0) throw new UsageError('--rows compares on one version. Name it with --on.');
  if (row) throw new UsageError('--rows names both rows, so leave out --row.');
  const matrix = selectOneHarness(set, '--on', on);
  const sideOf = (id?: string) => ({ matrix, rows: [selectRow(matrix, id)], specs: on });
  return { form: 'rows', sides: [sideOf(a), sideOf(b)] };
}

function planVersions(set: MatrixSet, [a, b]: string[], { row, on }: DiffFlags): DiffPlan {
  if (a === undefined || b === undefined)
    throw new UsageError('diff takes two versions, or two rows: probe diff MATRIX A B, or MATRIX --rows A B.');
  if (on) throw new UsageError('--on goes with --rows. Two versions are compared without it.');
  const form = matricesNamedBy(set, [a, b]).length > 1 ? 'harnesses' : 'releases';
  const sideOf = (spec: string) => {
    const matrix =
      form === 'harnesses'
        ? selectOneHarness(set, 'each version as', [spec])
        : selectOneHarness(set, 'a version as', [a, b]);
    return { matrix, rows: selectRows(matrix, row), specs: [splitHarness(spec).spec] };
  };
  return { form, sides: [sideOf(a), sideOf(b)] };
}

/** Runs the cells that aren't stored in `results`, and compares the two sides. */
export async function runDiff(
  plan: DiffPlan,
  pool: Pool,
  { results, repeat }: { results: string; repeat?: number },
): Promise<Diff> {
  const { form, sides } = plan;
  const harnesses = unique(sides.map(({ matrix }) => matrix)).map((matrix) => {
    const runner = new Runner(matrix, pool, repeat);
    const store = ResultStore.of(results, matrix, runner.mode, pool.say);
    return { matrix, mode: runner.mode, store, cached: new CachedRunner(runner, store) };
  });
  const [{ matrix, mode, store, cached }] = harnesses as [(typeof harnesses)[number]];
  const targets = await resolveTargets(plan, pool);
  const [from, to] = [nameSide(form, sides[0], targets[0]), nameSide(form, sides[1], targets[1])];
  const conclude = (found: Pick<Diff, 'cells' | 'changes' | 'unstable' | 'notCompared'>): Diff => ({
    form,
    mode,
    from,
    to,
    ...found,
    errors: found.cells.filter(({ error }) => error !== null),
    problems: harnesses.flatMap((one) => [...one.cached.problems]),
  });

  // Only a change between releases is confirmed by a second run.
  if (form === 'releases') {
    const { hasRun, ...found } = await diffReleases({ matrix, mode, rows: from.rows, targets, cached });
    if (hasRun) store.pruneEvidence();
    return conclude(found);
  }
  const cells: Cell[] = [];
  for (const [index, one] of harnesses.entries()) {
    const rows = unique(sides.flatMap((side) => (side.matrix === one.matrix ? side.rows : [])));
    cells.push(...(await one.cached.fill(cellsOf(rows, targets.slice(index, index + 1)))));
  }
  const { changes, notCompared } = compareSides(from, to, cells, mode);
  if (form === 'harnesses') return conclude({ cells, changes, notCompared });
  const skipped = cells.find(({ status }) => status === 'skipped');
  if (skipped) throw new UsageError(`The row ${skipped.row} is skipped on ${from.version}. Name another with --on.`);
  return conclude({ cells, changes });
}

async function resolveTargets({ form, sides }: DiffPlan, pool: Pool): Promise<[Target, Target]> {
  const [from, to] = sides;
  const versionsOf = ({ matrix }: PlannedSide) => pool.versionsOf(matrix.harness);
  const [a = '', b = ''] = sides.map(({ specs }) => specs?.[0]);
  if (form === 'releases') return (await versionsOf(from).resolvePair(a, b)) as [Target, Target];
  if (form === 'harnesses') return [await versionsOf(from).resolveOne(a), await versionsOf(to).resolveOne(b)];
  const targets = await versionsOf(from).resolve(from.specs ?? from.matrix.versions);
  const target = targets.at(-1);
  if (!target || (from.specs && targets.length > 1))
    throw new UsageError(`--rows compares on one version, and --on names ${targets.length}.`);
  return [target, target];
}

function nameSide(form: DiffForm, side: PlannedSide, { version }: Target): DiffSide {
  const labels = {
    releases: version,
    rows: side.rows[0]?.id ?? '',
    harnesses: labelOf(side.matrix.harness.name, version),
  };
  return { ...side, version, label: labels[form] };
}

/** Compares two rows or two harnesses. Each side has its own expectations, so verdicts are left out. */
export function compareSides(from: DiffSide, to: DiffSide, cells: Cell[], mode: Mode) {
  const changes: Change[] = [];
  const skippedRows: string[] = [];
  const oneSidedFacts: string[] = [];
  const cellOf = ({ matrix }: DiffSide, { id }: Row) =>
    cells.find(({ harness, row }) => harness === matrix.harness.name && row === id);
  for (const [index, firstRow] of from.rows.entries()) {
    const row = to.rows[index] as Row;
    const [before, after] = [cellOf(from, firstRow), cellOf(to, row)];
    if (before?.status === 'skipped' || after?.status === 'skipped') skippedRows.push(row.id);
    if (!before || !after || !hasFacts(before) || !hasFacts(after)) continue;

    const selectors = [comparedFacts(from.matrix, firstRow, mode), comparedFacts(to.matrix, row, mode)];
    const isSelected = (fact: string) => selectors.some((selects) => selects(fact));
    for (const change of changedFacts(before, after, isSelected)) {
      const rank = rankOf(change.fact, before.facts, after.facts);
      changes.push({ row: row.id, from: from.label, to: to.label, ...change, rank });
    }
    const isOneSided = (fact: string) =>
      !catalogue.isComparable(fact, before, after) && (before.facts[fact] ?? after.facts[fact] ?? null) !== null;
    oneSidedFacts.push(
      ...Object.keys({ ...before.facts, ...after.facts })
        .filter(isSelected)
        .filter(isOneSided),
    );
  }
  return { changes, notCompared: { rows: skippedRows, facts: unique(oneSidedFacts).sort() } };
}
