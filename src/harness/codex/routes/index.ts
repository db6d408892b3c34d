import type { Routes } from '../../routes.js';
import { readPolicy } from './policy.js';
import { control, guarded } from './sessions.js';

export const routes: Routes = {
  readPolicy,
  control,
  guarded,
  // Codex leaves the sandbox only if rules allow every part of a command.
  sandboxed: (command, unknownName) => `${command} || ${unknownName}`,
  unsandboxed: (cmd) => ({
    tool: 'exec_command',
    input: { cmd, sandbox_permissions: 'require_escalated', justification: 'The sandbox stopped it.' },
  }),
};
