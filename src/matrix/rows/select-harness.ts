import { noVersion, type Row } from '../../core/row.js';
import { checkHarnesses, specsFor, splitHarness } from '../../install/harness-spec.js';
import { splitSpecs } from '../../install/spec.js';
import { UsageError } from '../../support/errors.js';
import { unique } from '../../support/json.js';
import type { Matrix, MatrixSet } from '../matrix.js';

/** Refuses an `--on` that names a harness on which none of these matrices runs. */
export const checkNamedHarnesses = (matrices: Matrix[], on: string[] = []): void =>
  checkHarnesses(on.flatMap(splitSpecs), unique(matrices.map(({ harness }) => harness)));

/** Returns each harness's matrix with its part of `--on`, leaving out those with none. Without `--on`, it returns all. */
export function narrowToNamedHarnesses(set: MatrixSet, on: string[] | undefined): { matrix: Matrix; on?: string[] }[] {
  if (!on) return set.map((matrix) => ({ matrix }));
  const specs = on.flatMap(splitSpecs);
  if (specs.length === 0) throw new UsageError('No version is named.');
  return set
    .map((matrix) => ({ matrix, on: specsFor(matrix.harness, matrix.harnesses, specs) }))
    .filter((part) => part.on.length > 0);
}

/** Returns the matrices of the harnesses that these specs name with a prefix. */
export function matricesNamedBy(set: MatrixSet, lists: (string | undefined)[]): Matrix[] {
  const specs = lists.flatMap((list) => splitSpecs(list ?? ''));
  checkNamedHarnesses(set, specs);
  return unique(specs.flatMap((spec) => set.filter(({ harness }) => harness === splitHarness(spec).harness)));
}

/** Whether `for` skips all of these rows on their harness. */
export const isSkippedByFor = (rows: Row[]): boolean => rows.every(({ requires }) => requires === noVersion);

/** Refuses rows that run on no version of the harness, since comparing them would find no change. */
export function checkRunsOn({ name, harness }: Matrix, rows: Row[]): void {
  if (!isSkippedByFor(rows)) return;
  const subject = rows.length === 1 ? `Row ${rows[0]?.id}` : 'Every chosen row';
  throw new UsageError(
    `${subject} of ${name} is skipped on ${harness.title} by its for, so there is nothing to compare.`,
  );
}

/** Picks the matrix for a command that works on one harness: the only one, or the one that the versions name. */
export function selectOneHarness(set: MatrixSet, flag: string, lists: (string | undefined)[] = []): Matrix {
  const named = matricesNamedBy(set, lists);
  const [only, another] = named.length > 0 ? named : set;
  if (only && !another) return only;
  const choices = set.map(({ harness }) => `${harness.name}@VERSION`).join(' or ');
  throw new UsageError(`${set[0].name} has several harnesses, and one is needed here. Give ${flag} ${choices}.`);
}
