import type { Row } from '../core/row.js';
import type { Harness } from '../harness/harness.js';

/** A matrix file, read once for each of its harnesses, in the file's order. */
export type MatrixSet = [Matrix, ...Matrix[]];

/** A matrix file as it applies to one harness. */
export interface Matrix {
  file: string;
  name: string;
  title: string;
  about?: string;
  harness: Harness;
  /** Every harness that the file lists. */
  harnesses: Harness[];
  versions: string[];
  /** The row that `defaults` alone gives. */
  base: Row;
  rows: Row[];
  columns: string[];
  watch: string[];
  ignore: string[];
}
