import type { Row } from '../../../core/row.js';
import type { Trial } from '../../inspector.js';

/** The file under the cell's root in which stand-ins leave their lines. */
export const logFile = 'stand-ins.log';
export const keepsLog: Pick<Row, 'extract'> = { extract: { log: { from: logFile, match: '.+' } } };

export const logOf = ({ evidence }: Trial): string[] =>
  (evidence.files[`${evidence.root}/${logFile}`] ?? '').split('\n').filter(Boolean);

/** The shell command by which a stand-in leaves a line. */
export const log = (words: string): string => `echo "${words}" >>"$PROBE_ROOT/${logFile}"`;
