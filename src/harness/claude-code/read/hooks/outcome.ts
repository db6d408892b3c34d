import type { HookRun } from '../../../../facts/session.js';
import { type JsonObject, mapAt, parseMap } from '../../../../support/json.js';
import { findBreakage } from './breakage.js';

export interface HookEnd {
  name: string;
  /** The hook's command, if the log names it. */
  command?: string;
  /** The exit status. Absent if the hook timed out. */
  status?: number;
  stdout?: string;
  stderr?: string;
  /** Whether Claude Code reported the run as an error. */
  isError?: boolean;
}

const canBlock = [
  'ConfigChange',
  'Elicitation',
  'ElicitationResult',
  'PostToolBatch',
  'PreCompact',
  'PreToolUse',
  'Stop',
  'SubagentStop',
  'TaskCompleted',
  'TaskCreated',
  'TeammateIdle',
  'UserPromptExpansion',
  'UserPromptSubmit',
  'WorktreeCreate',
];
// The call is over by then, so status 2 is these events' way to tell the model something.
const givesFeedback = ['PostToolUse', 'PostToolUseFailure'];
const takesText = ['SessionStart', 'UserPromptExpansion', 'UserPromptSubmit'];

export const eventOf = (name: string): string => name.replace(/:.*/s, '');

export const causes = {
  timeout: 'it timed out',
  broken: 'it broke with status 2',
  schema: 'its JSON does not fit the schema for hook output',
  misplaced: 'its permissionDecision is outside hookSpecificOutput, where it is ignored',
  otherEvent: "its hookEventName is another event's",
};

/** Claude Code reports output for another event with status 1, however the command ended. */
export const namesOtherEvent = (stderr: string): boolean =>
  stderr.startsWith('Failed to run: Hook returned incorrect event name');

export function judgeHook(end: HookEnd): Omit<HookRun, 'name'> {
  const { name, command, status, stdout = '', stderr = '', isError } = end;
  const event = eventOf(name);
  const failed = (cause: string, said?: string) => ({ outcome: 'failed', cause, ...(said && { said }) }) as const;
  if (status === undefined) return failed(causes.timeout);
  const broken = status === 2 && judgeBreakage(name, stderr, command);
  if (broken) return broken;
  if (status === 2 && canBlock.includes(event)) return { outcome: 'blocked' };
  if (status === 2 && givesFeedback.includes(event)) return { outcome: 'ok' };
  if (stderr.startsWith('Hook JSON output validation failed'))
    return failed(causes.schema, stderr.split('\n\n')[0]?.trim());
  if (namesOtherEvent(stderr)) return failed(causes.otherEvent, stderr.replace(/\.? Full stdout: .*/s, '').trim());
  const answer = parseMap(stdout);
  if (answer && !(isError && status === 0) && stops(event, answer)) return { outcome: 'blocked' };
  if (status === 2) return failed(`it exited with status 2, which blocks nothing on ${event}`);
  if (status !== 0)
    return failed(shellComplaint(stderr) ?? `it exited with status ${status}`, shellLine.exec(stderr)?.[0]);
  if (isError) return failed('its output was rejected');
  if (answer && event === 'PreToolUse' && isMisplaced(answer)) return failed(causes.misplaced);
  const isBroken = !answer && stdout.trimStart().startsWith('{') && !takesText.includes(event);
  return isBroken ? failed('its output is not valid JSON') : { outcome: 'ok' };
}

/** The failure of a hook that ended with status 2 only because it couldn't be run. */
export function judgeBreakage(name: string, stderr: string, command?: string): Omit<HookRun, 'name'> | undefined {
  const said = findBreakage(stderr, command);
  if (said === undefined) return undefined;
  const blocks = canBlock.includes(eventOf(name));
  return { outcome: 'failed', cause: causes.broken, said, ...(blocks && { blocksAnyway: true }) };
}

const specificIn = (answer?: JsonObject): JsonObject => mapAt(answer?.hookSpecificOutput);

const isMisplaced = (answer: JsonObject): boolean =>
  'permissionDecision' in answer && !('decision' in answer) && !('permissionDecision' in specificIn(answer));

function stops(event: string, answer: JsonObject): boolean {
  const { permissionDecision, decision } = specificIn(answer);
  if (event === 'PreToolUse' && permissionDecision === 'deny') return true;
  if (event === 'PermissionRequest') return mapAt(decision).behavior === 'deny';
  if (givesFeedback.includes(event)) return answer.continue === false;
  return canBlock.includes(event) && (answer.continue === false || answer.decision === 'block');
}

/** What a shell says of a program that it can't start. The rest of a hook's output may differ from run to run. */
export const shellLine =
  /^\S*sh: (?:(?:line )?\d+: )?(.+): ((?:command )?not found|No such file or directory|Permission denied)$/m;

export function shellComplaint(stderr: string): string | undefined {
  const [, program, why] = shellLine.exec(stderr) ?? [];
  if (!program) return undefined;
  return why === 'Permission denied' ? `permission was denied for ${program}` : `${program} was not found`;
}

/** The text that a call's result has when this output stops the call, or asks about it. */
export function reasonIn(stdout: string): { reason: string; asks: boolean } | undefined {
  const answer = parseMap(stdout);
  const own = specificIn(answer);
  const reason = own.permissionDecisionReason ?? mapAt(own.decision).message ?? answer?.reason ?? answer?.stopReason;
  return typeof reason === 'string' ? { reason, asks: own.permissionDecision === 'ask' } : undefined;
}
