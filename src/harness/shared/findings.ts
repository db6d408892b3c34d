import type { FindingCode } from '../../core/finding-codes.js';
import type { Finding } from '../../core/inspection.js';

/** The part of a finding that says that it is about a whole file. */
export const aboutFile = (code: FindingCode, file: string) => ({ code, file, line: 1, subject: '' });

/** Parts a mixed list into the findings and the sentences about what was not checked. */
export const toRuleResult = (results: (Finding | string | undefined)[]) => ({
  findings: results.filter((result) => typeof result === 'object'),
  notChecked: results.filter((result) => typeof result === 'string'),
});
