import type { Row } from '../../../core/row.js';
import type { Trial } from '../../inspector.js';

/** The file under the cell's root in which stand-ins leave their lines. */
export const logFile = 'stand-ins.log';
export const keepsLog: Pick<Row, 'extract'> = { extract: { log: { from: logFile, match: '.+' } } };

/** The lines that the stand-ins left. There are none if the row didn't run to its end. */
export const logOf = (trial: Trial | undefined): string[] =>
  (trial?.evidence.files[`${trial.evidence.root}/${logFile}`] ?? '').split('\n').filter(Boolean);

/** The shell command by which a stand-in leaves a line. */
export const log = (words: string): string => `echo "${words}" >>"$PROBE_ROOT/${logFile}"`;

/** What stand-in hooks logged. Each line starts with a word that says what it is about. */
export interface HookLog<Oddity> {
  /** The rest of each line that starts with these words. */
  after(words: string): string[];
  /** The names of the environment variables that a hook got. */
  variables: string[];
  getsArguments: boolean;
  /** Whether the stand-in that was written with this oddity ran. */
  ran(oddity: Oddity): boolean;
}

/** `undefined` if the stand-ins didn't run. */
export function readHookLog(trial: Trial | undefined): HookLog<string> | undefined {
  const lines = logOf(trial);
  const after = (words: string) =>
    lines.flatMap((line) => (line.startsWith(`${words} `) ? line.slice(words.length + 1) : []));
  const variables = after('env')[0]?.split(' ');
  const ran = (oddity: string) => after('oddity').includes(oddity);
  return variables && { after, variables, getsArguments: !after('args').includes('0'), ran };
}
