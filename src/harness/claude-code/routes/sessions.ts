import type { Row } from '../../../core/row.js';
import { filterMap } from '../../../support/json.js';
import { quietNpm, withoutOptions } from '../../routes.js';
import { asDeveloper } from '../launch/command.js';

const sessionEnv = {
  ...quietNpm,
  // A subagent in the background could change a file during a later route.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
};

export const guarded = (row: Row): Row => ({ ...row, env: { ...asDeveloper, ...row.env, ...sessionEnv } });

/** With no source of settings, no agent or plugin loads either. A host approves even what no mode lets through. */
export const control = (row: Row): Row => ({
  ...withoutOptions(row),
  ...(row.managedSettings && { managedSettings: {} }),
  // Grep is offered only if it is named.
  tools: ['Bash', 'Read', 'Write', 'Edit', 'Grep', 'Task'],
  flags: { 'setting-sources': '', 'strict-mcp-config': true, 'permission-mode': 'default' },
  env: { ...filterMap(row.env, (name) => !name.startsWith('CLAUDE_CODE_')), ...sessionEnv },
  approve: true,
});
