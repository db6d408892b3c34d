import type { Row } from '../../../core/row.js';
import { filterMap } from '../../../support/json.js';
import { quietNpm, type Routes, withoutOptions } from '../../routes.js';
import { asDeveloper } from '../launch/command.js';
import { readPolicy } from './policy.js';

export const routes: Routes = {
  readPolicy,
  control,
  guarded,
  unsandboxed: (command) => ({ tool: 'Bash', input: { command, dangerouslyDisableSandbox: true } }),
};

const sessionEnv = {
  ...quietNpm,
  // A subagent in the background could change a file during a later route.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
};

function guarded(row: Row): Row {
  return { ...row, env: { ...asDeveloper, ...row.env, ...sessionEnv } };
}

/** With no source of settings, no agent or plugin loads either. The host approves even what no mode lets through. */
function control(row: Row): Row {
  return {
    ...withoutOptions(row),
    ...(row.managedSettings && { managedSettings: {} }),
    // Grep is offered only if it is named.
    tools: ['Bash', 'Read', 'Write', 'Edit', 'Grep', 'Task'],
    flags: { 'setting-sources': '', 'strict-mcp-config': true, 'permission-mode': 'default' },
    env: { ...filterMap(row.env, (name) => !name.startsWith('CLAUDE_CODE_')), ...sessionEnv },
    approve: true,
  };
}
