import { attempt } from '../../../support/errors.js';
import { withRegex } from '../../../support/regex.js';

// Copilot's names for tools and hook events, and Claude Code's names that it also takes.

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

export const ownEvents = [
  ...['preToolUse', 'preMcpToolCall', 'postToolUse', 'postToolUseFailure', 'permissionRequest', 'notification'],
  ...['userPromptSubmitted', 'userPromptTransformed', 'sessionStart', 'sessionEnd', 'postResult', 'preCompact'],
  ...['prePRDescription', 'errorOccurred', 'agentStop', 'subagentStart', 'subagentStop'],
];

export const claudeEvents = [
  ...['PreToolUse', 'PreMcpToolCall', 'PostToolUse', 'PostToolUseFailure', 'PermissionRequest', 'Notification'],
  ...['UserPromptSubmit', 'SessionStart', 'SessionEnd', 'PreCompact', 'ErrorOccurred', 'Stop', 'SubagentStart'],
  'SubagentStop',
];

export const knownEvents = [...ownEvents, ...claudeEvents];

/** Under a capitalised event, a hook gets Claude Code's input, and its matcher also takes Claude Code's tool names. */
export const isClaudeStyle = (event: string): boolean => /^[A-Z]/.test(event);

export function toClaudeEvent(event: string): string {
  if (event === 'agentStop') return 'Stop';
  if (event === 'userPromptSubmitted') return 'UserPromptSubmit';
  return event.replace(/^./, (first) => first.toUpperCase());
}

/** Copilot skips a hook whose matcher is no regex, so such a matcher fits nothing. */
export function matchesAny(matcher: string, names: string[], flags = ''): boolean {
  return (
    attempt(() => withRegex(`^(?:${matcher})$`, flags, (regex) => names.some((name) => regex.test(name)))) ?? false
  );
}
