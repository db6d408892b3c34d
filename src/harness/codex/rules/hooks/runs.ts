import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import type { Trials } from '../../../inspector.js';
import { judgeStatuses } from '../../../shared/hooks/findings.js';
import { needsMachine } from '../../../shared/hooks/scripts.js';
import type { CommandHook } from '../../config/hook-survey.js';
import type { CodexSurvey } from '../../config/survey.js';
import { callsId, hookStatuses } from '../../inspect/hook-statuses.js';
import { sessionRow } from '../../inspect/session.js';
import { codeOfHook } from './code.js';

/** The measured session makes no call. So with consent, a second session sets off the hooks on tools. */
export function callRows(survey: CodexSurvey, done: Trials): Row[] {
  if (!done.sessions[0]?.ranPrograms || !survey.hooks.some(({ event }) => /^(Pre|Post)ToolUse$/.test(event))) return [];
  const row = sessionRow(survey, done.inSubject(true), true);
  const script = [[{ bash: 'true' }], [{ write: 'probe-sample.txt', text: 'A sample.\n' }]];
  return [{ ...row, id: callsId, flags: { ...row.flags, sandbox: 'danger-full-access' }, script }];
}

export const judgeRun = (hook: CommandHook, trials: Trials): Finding | string | undefined =>
  judgeStatuses(hook, hookStatuses(hook.command, trials), {
    needsMore: hook.ignored.length > 0 || needsMachine.test(codeOfHook(hook)),
    message: `The ${hook.event} hook fails, and Codex goes on without a word.`,
  });
