import type { FindingCode } from '../../../core/finding-codes.js';

/** The part of a finding that says that it is about a whole file. */
export const aboutFile = (code: FindingCode, file: string) => ({ code, file, line: 1, subject: '' });
