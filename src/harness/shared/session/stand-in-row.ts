import { blankRow, type Row } from '../../../core/row.js';
import { mapValues } from '../../../support/json.js';

/** A session in a trusted folder that has only these files. */
export const makeStandInRow = (id: string, files: Record<string, string>, more: Partial<Row> = {}): Row => ({
  ...blankRow,
  id,
  trusted: true,
  files: mapValues(files, (text) => ({ text })),
  ...more,
});
