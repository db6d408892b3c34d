import type { Finding } from '../../../../core/inspection.js';
import { isMap } from '../../../../support/json.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import type { Server } from '../../config/declared.js';
import { badValuesIn, editsFor } from '../../config/inert/bad-values.js';
import type { JsonFile } from '../../config/json-file.js';
import { onlySlipOf } from '../rule.js';

// How to mend a hook or a server that Claude Code turned down. The names here are only for the advice.

export type Advice = Partial<Pick<Finding, 'fix' | 'edits' | 'severity' | 'cause'>>;

const guardingEvents = ['PreToolUse', 'PermissionRequest'];
const events = [
  ...guardingEvents,
  ...['PostToolUse', 'PostToolUseFailure', 'PermissionDenied', 'UserPromptSubmit', 'Notification', 'Setup'],
  ...['SessionStart', 'SessionEnd', 'Stop', 'StopFailure', 'SubagentStart', 'SubagentStop', 'PreCompact'],
  ...['PostCompact', 'TeammateIdle', 'TaskCreated', 'TaskCompleted', 'ConfigChange', 'InstructionsLoaded'],
  ...['WorktreeCreate', 'WorktreeRemove', 'CwdChanged', 'FileChanged', 'Elicitation', 'ElicitationResult'],
];

export function eventAdvice({ file, value }: JsonFile, event: string): Advice | undefined {
  const meant = onlySlipOf(event, events);
  if (!meant) return undefined;
  const canRename = valueAt(value, ['hooks', event]) !== undefined && valueAt(value, ['hooks', meant]) === undefined;
  return {
    fix: `Did you mean "${meant}"?`,
    ...(guardingEvents.includes(meant) && { severity: 'error' }),
    ...(canRename && { edits: [{ file, kind: 'move-key', path: ['hooks', event], to: ['hooks', meant] }] }),
  };
}

/** A skipped hook of an event that can block is a lost guard. `path` is joined by dots. */
export const skippedGuard = (path: string): Advice | undefined =>
  guardingEvents.some((event) => path.startsWith(`hooks.${event}.`)) ? { severity: 'error' } : undefined;

/** The advice for a skipped entry of a file. `subject` is a hook event, or a path joined by dots. */
export function skippedEntryAdvice(source: JsonFile, subject: string, said: string): Advice {
  const ofMisspeltEvent = eventAdvice(source, subject);
  if (ofMisspeltEvent) return ofMisspeltEvent;
  if (valueAt(source.value, ['hooks', subject]) === undefined)
    return { ...skippedGuard(subject), ...shapeAdvice(source, subject, said) };
  return {
    fix: 'Put the hook under an event that this release has, such as PreToolUse, PostToolUse or Stop, or remove it.',
    cause: 'unknown event',
  };
}

/** The advice for a hook that was skipped for its shape. `path` is joined by dots. */
export function shapeAdvice({ file, value = {} }: JsonFile, path: string, message: string): Advice | undefined {
  const inner = /\((\w+): /.exec(message)?.[1];
  const [bad] = badValuesIn(value, [{ path: inner ? `${path}.${inner}` : path, message }]);
  if (bad?.meant === undefined) return undefined;
  return { fix: `Write ${bad.keys.join('.')} as ${JSON.stringify(bad.meant)}.`, edits: editsFor(file, value, bad) };
}

const serverTypes = ['stdio', 'http', 'sse'];

/** The `type` that a server's entry lacks or misspells. */
export function meantType({ type, url, command }: Server['config']): string | undefined {
  if (type === 'http' || type === 'streamable-http') return undefined;
  if (/^(streamable.?http|htt?ps?|remote|url)$/i.test(String(type))) return 'http';
  if (type !== undefined) return onlySlipOf(String(type), serverTypes);
  if (typeof url !== 'string' || command !== undefined) return undefined;
  if (/^wss?:/.test(url)) return 'ws';
  return /\/sse\/?(\?|$)/.test(url) ? 'sse' : 'http';
}

export function serverAdvice({ file, name, config, source }: Server): Advice | undefined {
  const type = meantType(config);
  if (!type) return undefined;
  const { transport = type } = config;
  // An entry's own `transport` key outranks what its address suggests.
  const meant = serverTypes.find((known) => known === transport) ?? type;
  const isPlain = isMap(valueAt(source.value, ['mcpServers', name])) && !source.isPart;
  return {
    fix: `Give it "type": "${meant}".`,
    ...(isPlain && { edits: [{ file, kind: 'set', path: ['mcpServers', name, 'type'], value: meant }] }),
  };
}
