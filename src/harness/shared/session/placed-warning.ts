import type { Warning } from '../../../core/codes.js';
import type { Finding } from '../../../core/inspection.js';

/** A warning on one of the subject's files. */
export interface PlacedWarning extends Warning {
  /** Fields that the inspector knows better than the warning does. They go into the finding as they are. */
  finding?: Partial<Pick<Finding, 'code' | 'message' | 'fix' | 'edits' | 'severity' | 'cause'>>;
}
