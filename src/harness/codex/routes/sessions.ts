import { type Row, rootVariable } from '../../../core/row.js';
import { quietNpm, withoutOptions } from '../../routes.js';
import { codexHome, projectFolders } from '../config/files.js';

const controlHome = '.probe/codex-control';

/** Codex asks before it forces a removal, also through one of these programs, unless a rule allows it. */
const allowRemovals = ['rm', 'env', 'sh', 'bash', 'timeout']
  .map((name) => `prefix_rule(pattern=["${name}"])\n`)
  .join('');

export const guarded = (row: Row): Row => ({ ...row, env: { ...row.env, ...quietNpm } });

/** The control has a home of its own, and marks the project as not trusted, so Codex reads none of the row's files. */
export function control(row: Row): Row {
  const marks = projectFolders(row, rootVariable).map((folder) => [folder, { trust_level: 'untrusted' }]);
  const inOwnHome = `export CODEX_HOME="${codexHome(row, rootVariable)}"; mkdir -p "$CODEX_HOME"`;
  return {
    ...withoutOptions(row),
    settings: { sandbox_mode: 'danger-full-access', projects: Object.fromEntries(marks) },
    env: { ...row.env, ...quietNpm, CODEX_HOME: `${rootVariable}/${controlHome}` },
    files: { ...row.files, [`${controlHome}/rules/control.rules`]: { text: allowRemovals } },
    setup: row.setup.map((command) => `${inOwnHome}\n${command}`),
  };
}
