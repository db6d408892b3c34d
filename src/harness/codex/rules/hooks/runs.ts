import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import { unique } from '../../../../support/json.js';
import type { Trials } from '../../../inspector.js';
import { needsMachine } from '../../../shared/hooks/scripts.js';
import type { CommandHook } from '../../config/hook-survey.js';
import { sessionPlan } from '../../config/session.js';
import type { CodexSurvey } from '../../config/survey.js';
import { statusesOf } from '../../config/watch.js';
import { wholeCode } from './refusals.js';

const callsId = "a command and a patch, with the folder's hooks";

/** The measured session makes no call, so with consent another sets off the hooks on tools. */
export function callRows(survey: CodexSurvey, done: Trials): Row[] {
  if (!done.sessions[0]?.ranPrograms || !survey.hooks.some(({ event }) => /^(Pre|Post)ToolUse$/.test(event))) return [];
  const row = sessionPlan(survey).row(done.inSubject(true), true);
  const script = [[{ bash: 'true' }], [{ write: 'probe-sample.txt', text: 'A sample.\n' }]];
  return [{ ...row, id: callsId, flags: { ...row.flags, sandbox: 'danger-full-access' }, script }];
}

/** How a command ended each time that a session ran it. */
export const endsOf = (command: string, trials: Trials): number[] =>
  unique(
    [trials.sessions[0]?.trial ?? [], trials.get(callsId) ?? []].flat().flatMap((one) => statusesOf(command, one)),
  );

/** A finding, or a sentence if the failure may be the copy's doing. */
export function judgeRun(hook: CommandHook, trials: Trials): Finding | string | undefined {
  const { event, command, at, ignored } = hook;
  const status = endsOf(command, trials).find((code) => code !== 0 && code !== 2);
  if (status === undefined) return undefined;
  if ((status !== 126 && status !== 127) || ignored.length > 0 || needsMachine.test(wholeCode(hook)))
    return `The ${event} hook at ${at.file}:${at.line} exited with status ${status}. It may need what probe's copy lacks.`;
  return {
    code: 'hook-failed',
    ...at,
    subject: command,
    message: `The ${event} hook fails, and Codex goes on without a word.`,
    evidence: `It ran, and exited with status ${status}: a program ${status === 127 ? 'was not found' : "can't be started"}.`,
    fix: 'Run the command by hand, and correct or install the program that it names.',
  };
}
