/** Copilot's tools for files and commands. Which of them a session has depends on its model and flags. */
export const ownTools = ['bash', 'powershell', 'view', 'create', 'edit', 'apply_patch', 'grep', 'rg', 'glob', 'task'];

/** Claude Code's name for a tool -> Copilot's. */
export const claudeTools: Record<string, string> = {
  Bash: 'bash',
  Read: 'view',
  Write: 'create',
  Edit: 'edit',
  Grep: 'grep',
  Glob: 'glob',
  Task: 'task',
  Agent: 'task',
};

/** A kind of permission rule -> the tools that it governs, as a matcher. */
export const ruleKinds: Record<string, string> = { shell: 'bash', read: 'view|grep|glob', write: 'create|edit' };
