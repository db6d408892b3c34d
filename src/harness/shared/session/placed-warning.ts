import type { Warning } from '../../../core/codes.js';
import type { Finding } from '../../../core/inspection.js';

/** A warning on one of the subject's files. */
export interface PlacedWarning extends Warning {
  /** What the harness's inspector knows better than the warning says. It goes into the finding as it is. */
  finding?: Partial<Pick<Finding, 'code' | 'message' | 'fix' | 'edits' | 'severity' | 'cause'>>;
}
