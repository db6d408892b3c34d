import type { Row } from '../core/row.js';
import type { Harness } from '../harness/harness.js';

export interface Matrix {
  file: string;
  name: string;
  title: string;
  about?: string;
  harness: Harness;
  versions: string[];
  /** What `defaults` alone resolves to. */
  base: Row;
  rows: Row[];
  columns: string[];
  watch: string[];
  ignore: string[];
}
