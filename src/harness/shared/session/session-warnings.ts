import type { Warning } from '../../../core/codes.js';
import { rootVariable } from '../../../core/row.js';
import { mapStrings } from '../../../support/json.js';
import type { Trial } from '../../inspector.js';

/** A session's warnings, with `$PROBE_ROOT` in place of the cell's root. */
export const warningsInCell = ({ reading, evidence }: Trial): Warning[] =>
  mapStrings(reading.warnings, (text) => text.replaceAll(evidence.root, rootVariable));
