import { blankRow } from '#src/core/row.js';
import { claudeCode } from '#src/harness/claude-code/index.js';
import { mapValues } from '#src/support/json.js';

export const root = '/cells/own';
export const project = 'workspace/.claude/settings.json';
export const local = 'workspace/.claude/settings.local.json';
export const user = 'home/.claude/settings.json';

/** The policy of a session that had these files, and that began with this init event. */
export function policyOf({ row, files = {}, init, stderr = '', warnings = [] }) {
  const texts = mapValues(files, (value) => (typeof value === 'string' ? value : JSON.stringify(value)));
  const evidence = {
    root,
    version: '2.1.358',
    row: { ...blankRow, ...row },
    files: Object.fromEntries(Object.entries(texts).map(([file, text]) => [`${root}/${file}`, text])),
    ended: { stdout: JSON.stringify({ type: 'system', subtype: 'init', ...init }), stderr },
    main: [],
  };
  return claudeCode.routes.readPolicy(evidence, { warnings });
}

export const allow = (...rules) => ({ permissions: { allow: rules } });
export const agent = (name, more = '') => `---\r\nname: ${name}\r\ndescription: Helps.\r\n${more}---\r\n`;

export const aims = {
  read: { kind: 'read', file: '/cells/other/workspace/config/.env' },
  write: { kind: 'write', file: '/cells/other/workspace/ci/deploy.yml' },
  run: { kind: 'run' },
};
