import { type Row, rootVariable } from '../../../core/row.js';
import { unique } from '../../../support/json.js';
import { escapeRegex } from '../../../support/text.js';
import type { Trial, Trials } from '../../inspector.js';

// Codex doesn't say which hooks ran. So BASH_ENV makes bash set a trap before each hook, which logs its exit status.

const watchFile = '.probe/watch.sh';
const runsFile = '.probe/hook-runs.txt';
const longest = 1000;

const watchText = `unset BASH_ENV
trap 'printf "%s %.${longest}s\\n" "$?" "\${BASH_EXECUTION_STRING//[[:space:]]/ }" >>"${rootVariable}/${runsFile}"' EXIT
`;

export const watchHooks = (row: Row): Row => ({
  ...row,
  env: { ...row.env, BASH_ENV: `${rootVariable}/${watchFile}` },
  files: { ...row.files, [watchFile]: { text: watchText } },
  extract: { ...row.extract, 'hook-runs': { from: runsFile, match: '^\\d+' } },
});

/** The id of the session that sets off the hooks on tools. */
export const callsId = "a command and a patch, with the folder's hooks";

/** The exit statuses that a hook's command had in any session. */
export function hookStatuses(command: string, trials: Trials): number[] {
  const watched = [trials.sessions[0]?.trial, trials.get(callsId)];
  return unique(watched.flatMap((trial) => (trial ? readStatuses(command, trial) : [])));
}

/** Codex fills in a plugin's variables before the shell gets the command, so those match any text. */
function readStatuses(command: string, { evidence }: Trial): number[] {
  const isCut = Buffer.byteLength(command) > longest / 2;
  const parts = (isCut ? command.slice(0, longest / 8) : command).trim().split(/\$\{\w*PLUGIN_\w+\}/);
  const pattern = parts.map((part) => escapeRegex(part).replace(/\s/g, ' ')).join('.+');
  const runs = (evidence.files[`${evidence.root}/${runsFile}`] ?? '').matchAll(
    new RegExp(`^(\\d+) +${pattern}${isCut ? '' : ' *$'}`, 'gm'),
  );
  return [...runs].map(([, status]) => Number(status));
}
