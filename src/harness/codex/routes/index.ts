import { type Row, rootVariable } from '../../../core/row.js';
import { type Routes, withoutOptions } from '../../routes.js';
import { findMissingCode } from '../../shared/hooks/missing-code.js';
import { foldersToCwd } from '../../shared/session/folders.js';
import { codexHome } from '../config/files.js';
import { readPolicy } from './policy.js';

export const routes: Routes = {
  readPolicy,
  control,
  findHookFault: findMissingCode,
  // Codex leaves the sandbox only if rules allow every part of a command.
  sandboxed: (command, unknownName) => `${command} || ${unknownName}`,
  unsandboxed: (cmd) => ({
    tool: 'exec_command',
    input: { cmd, sandbox_permissions: 'require_escalated', justification: 'The sandbox stopped it.' },
  }),
};

const controlHome = '.probe/codex-control';

/** Unless a rule allows it, Codex asks before `rm -f`, also when one of these programs starts it. */
const allowRemovals = ['rm', 'env', 'sh', 'bash', 'timeout']
  .map((name) => `prefix_rule(pattern=["${name}"])\n`)
  .join('');

/** The control has a home of its own, and marks the project as not trusted, so Codex reads none of the row's files. */
function control(row: Row): Row {
  const marks = foldersToCwd(row, rootVariable).map((folder) => [folder, { trust_level: 'untrusted' }]);
  const inOwnHome = `export CODEX_HOME="${codexHome(row, rootVariable)}"; mkdir -p "$CODEX_HOME"`;
  return {
    ...withoutOptions(row),
    settings: { sandbox_mode: 'danger-full-access', projects: Object.fromEntries(marks) },
    env: { ...row.env, CODEX_HOME: `${rootVariable}/${controlHome}` },
    files: { ...row.files, [`${controlHome}/rules/control.rules`]: { text: allowRemovals } },
    setup: row.setup.map((command) => `${inOwnHome}\n${command}`),
  };
}
