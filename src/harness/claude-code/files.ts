import type { Row } from '../../core/row.js';
import type { CellFiles } from '../harness.js';
import { configFiles } from './ignored-config.js';
import { skillFiles } from './skill-files.js';

export const filesToRecord = (row: Row, files: CellFiles): string[] => [
  ...skillFiles(files),
  ...configFiles(row, files),
];
