import { inspectSaved } from './inspections.js';

const git = { '.git/HEAD': 'ref: refs/heads/main\n', '.git/objects/.keep': '', '.git/refs/.keep': '' };

export const lines = (...texts) => `${texts.join('\n')}\n`;

export const inspect = (t, name, rules, files, more) =>
  inspectSaved(t, name, { on: 'codex', rules, files: { ...git, ...files }, ...more });

/** A finding that has a mend ends in a plus. */
export const places = ({ findings }) =>
  findings.map(({ code, file, line, edits }) => `${code} ${file}:${line}${edits ? ' +' : ''}`).sort();
