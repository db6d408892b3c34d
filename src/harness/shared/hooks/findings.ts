import type { Finding, Place } from '../../../core/inspection.js';
import type { Json } from '../../../support/json.js';
import type { HookCode } from './code.js';

// The findings about a hook that several harnesses word alike. Each harness decides whether its stand-ins showed the fault.

export interface PlacedHook {
  event: string;
  command: string;
  /** Where the command is written. */
  at: Place;
}

/** For the script that `brokenScript` found. `consequence` is added to the message. `pathFix` replaces the usual advice. */
export function brokenScriptFinding(
  { event, command, at }: PlacedHook,
  { file = '', mode }: HookCode,
  { consequence = '', pathFix }: { consequence?: string; pathFix?: string } = {},
): Finding {
  const fault = mode === undefined ? 'is missing' : 'is not executable';
  const message = `The ${event} hook can't run: ${file} ${fault}.${consequence}`;
  const found = { code: 'hook-failed', ...at, subject: command, message } as const;
  if (mode === undefined)
    return { ...found, evidence: 'There is no such file.', fix: pathFix ?? 'Correct the path, or add the script.' };
  return {
    ...found,
    evidence: `Its mode is ${(mode & 0o777).toString(8)}.`,
    fix: `chmod +x ${file}, and commit that.`,
    edits: [{ file, kind: 'make-executable' }],
  };
}

/** Whether a timeout in seconds looks like one in milliseconds. Whole hours and half hours are meant as they stand. */
export const looksLikeMilliseconds = (timeout: Json | undefined): timeout is number =>
  typeof timeout === 'number' && timeout >= 2000 && timeout % 1000 === 0 && (timeout % 1800 !== 0 || timeout >= 90_000);

/** The part of a finding that says which key of which hook it is about. `place` is where the key is written. */
export const aboutHookKey = ({ event, command }: PlacedHook, key: string, place: Place) => ({
  ...place,
  subject: `${event} ${command}`,
  cause: key,
});

export const timeoutFinding = (hook: PlacedHook, key: string, place: Place, timeout: number): Finding => ({
  code: 'hook-timeout',
  ...aboutHookKey(hook, key, place),
  message: `The ${hook.event} hook may hold up a session for ${Math.round(timeout / 60)} minutes.`,
  evidence: 'A stand-in with a timeout of 50 ran for more than 50 milliseconds.',
  fix: `Write it in seconds: ${timeout / 1000}.`,
});

export const unreadIfFinding = (title: string, hook: PlacedHook, place: Place, fix: string): Finding => ({
  code: 'hook-condition',
  ...aboutHookKey(hook, 'if', place),
  message: `${title} doesn't read "if", so the ${hook.event} hook runs for everything that its matcher catches.`,
  evidence: 'A stand-in with "if": "Bash(git *)" ran for another command.',
  fix,
  severity: 'warning',
});

/** The hook's `command` includes its arguments. `commandKey` is for a harness that reads `args` beside another key. */
export const unreadArgsFinding = (title: string, hook: PlacedHook, place: Place, commandKey?: string): Finding => ({
  code: 'hook-failed',
  ...aboutHookKey(hook, 'args', place),
  subject: hook.command,
  message: `${title} doesn't read "args"${commandKey ? ` beside "${commandKey}"` : ''}, so the ${hook.event} hook runs without them.`,
  evidence: 'A stand-in with args got no arguments.',
  fix: 'Write them into the command.',
});

/** Status 2 is how a hook refuses a call, so it is no failure. */
export const isFailedStatus = (status: number): boolean => status !== 0 && status !== 2;

/**
 * A finding if the hook's program could not be started. Any other failure gives a sentence for `notChecked`, and so does
 * that one if the hook `needsMore` than probe's copy has.
 */
export function judgeStatuses(
  { event, command, at }: PlacedHook,
  statuses: number[],
  { needsMore, message, consequence = '' }: { needsMore: boolean; message: string; consequence?: string },
): Finding | string | undefined {
  const status = statuses.find(isFailedStatus);
  if (status === undefined) return undefined;
  if (needsMore || (status !== 126 && status !== 127))
    return `The ${event} hook at ${at.file}:${at.line} exited with status ${status}. It may need what probe's copy lacks.${consequence}`;
  return {
    code: 'hook-failed',
    ...at,
    subject: command,
    message: message + consequence,
    evidence: `It ran, and exited with status ${status}: a program ${status === 127 ? 'was not found' : "can't be started"}.`,
    fix: 'Run the command by hand, and correct or install the program that it names.',
  };
}
