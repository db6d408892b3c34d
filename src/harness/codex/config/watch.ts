import { type Row, rootVariable } from '../../../core/row.js';
import { escapeRegex } from '../../../support/text.js';
import type { Trial } from '../../inspector.js';

// Codex doesn't say which hooks ran. Bash reads the file in BASH_ENV before a hook's command, and that one records its end.

const [watchFile, runsFile] = ['.probe/watch.sh', '.probe/hook-runs.txt'];
const longest = 1000;

const watchText = `unset BASH_ENV
trap 'printf "%s %.${longest}s\\n" "$?" "\${BASH_EXECUTION_STRING//[[:space:]]/ }" >>"${rootVariable}/${runsFile}"' EXIT
`;

export const watchingHooks = (row: Row): Row => ({
  ...row,
  env: { ...row.env, BASH_ENV: `${rootVariable}/${watchFile}` },
  files: { ...row.files, [watchFile]: { text: watchText } },
  extract: { ...row.extract, 'hook-runs': { from: runsFile, match: '^\\d+' } },
});

/** The exit status of each run of a command. Codex fills in a plugin's variables before the shell gets it. */
export function statusesOf(command: string, { evidence }: Trial): number[] {
  const isCut = Buffer.byteLength(command) > longest / 2;
  const parts = (isCut ? command.slice(0, longest / 8) : command).trim().split(/\$\{\w*PLUGIN_\w+\}/);
  const pattern = parts.map((part) => escapeRegex(part).replace(/\s/g, ' ')).join('.+');
  const runs = (evidence.files[`${evidence.root}/${runsFile}`] ?? '').matchAll(
    new RegExp(`^(\\d+) +${pattern}${isCut ? '' : ' *$'}`, 'gm'),
  );
  return [...runs].map(([, status]) => Number(status));
}
