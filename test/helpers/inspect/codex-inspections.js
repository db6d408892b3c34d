import { hookOn, skill } from '../files.js';
import { inspectSaved } from './inspections.js';

const git = { '.git/HEAD': 'ref: refs/heads/main\n', '.git/objects/.keep': '', '.git/refs/.keep': '' };

export const lines = (...texts) => `${texts.join('\n')}\n`;

export const inspect = (t, name, rules, files, more) =>
  inspectSaved(t, name, { on: 'codex', rules, files: { ...git, ...files }, ...more });

/** A finding that has a mend ends in a plus. */
export const places = ({ findings }) =>
  findings.map(({ code, file, line, edits }) => `${code} ${file}:${line}${edits ? ' +' : ''}`).sort();

/** An agent's file. */
export const role = (name, more = '') =>
  `name = "${name}"\ndescription = "Looks."\ndeveloper_instructions = "Look."\n${more}`;

export const notes = (name, more = '') => skill('Takes notes.', `name: ${name}\n${more}`);

/** A hook's command that refuses a call in the way that Codex obeys. */
export const refuse = 'echo "No." >&2; exit 2';

/** A hook on every command that starts a script of .codex/hooks. */
export const guard = (name) => hookOn('Bash', `"$(git rev-parse --show-toplevel)/.codex/hooks/${name}"`);
