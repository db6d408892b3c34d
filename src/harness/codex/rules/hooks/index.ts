import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import type { FinishedTrials, Rule, Trials } from '../../../inspector.js';
import { toRuleResult } from '../../../shared/findings.js';
import { judgeStatuses } from '../../../shared/hooks/findings.js';
import { needsMachine } from '../../../shared/hooks/scripts.js';
import type { CommandHook } from '../../config/hook-survey.js';
import type { CodexSurvey } from '../../config/survey.js';
import { callsId, hookStatuses } from '../../inspect/hook-statuses.js';
import { sessionRow } from '../../inspect/session.js';
import { standInGap } from '../experiments.js';
import { codeOfHook } from './code.js';
import { judgeKeys, judgePatchField, judgePath, judgeScript, judgeVariables } from './commands.js';
import { eventRows, isUnknownEvent, judgeEvents } from './events.js';
import { judgeMatcher } from './matchers.js';
import { judgeRefusal } from './refusals.js';
import { type HookBehaviour, readHookBehaviour, standInRows } from './stand-ins.js';

/** A hook that never runs, can't run, or doesn't do what it was written for. */
export const hookRule: Rule<CodexSurvey> = {
  codes: [
    'hook-matcher',
    'hook-failed',
    'hook-variable',
    'hook-condition',
    'hook-output',
    'hook-path',
    'hook-timeout',
    'hook-disabled',
    'setting-ignored',
  ],
  experiments: (survey, done) => [...standInRows(survey), ...eventRows(survey), ...callRows(survey, done)],
  check(survey, trials) {
    const seen = readHookBehaviour(survey, trials);
    if (!seen) return { notChecked: survey.hooks.length > 0 ? [standInGap('The hooks', trials)] : [] };
    const judged = survey.hooks
      .filter(({ event }) => !isUnknownEvent(event, trials))
      .flatMap((hook) => judgeHook(hook, survey, trials, seen));
    return toRuleResult([...judgeEvents(survey, trials, seen), ...judged]);
  },
};

function judgeHook(
  hook: CommandHook,
  survey: CodexSurvey,
  trials: FinishedTrials,
  seen: HookBehaviour,
): (Finding | string)[] {
  const { source, matcher } = hook;
  // Codex's own warning is the finding for a matcher that it refuses.
  const isRefused = trials.sessions[0].trial.reading.warnings.some(
    ({ subject, file }) => matcher && subject === matcher && file?.endsWith(source.file.replace(/^(\.\.\/|~\/)+/, '')),
  );
  const ofMatcher = isRefused ? undefined : judgeMatcher(hook, survey.hooks, seen);
  // In a shared file, a hook whose matcher catches none of Codex's tools is meant for another harness.
  const isForCodex = !hook.isShared || !matcher || seen.firings(hook).length > 0;
  const ofCommand = [
    judgePath(hook, survey) ?? judgeScript(hook, survey),
    ...judgeVariables(hook, survey, seen),
    judgeRefusal(hook, seen),
    judgePatchField(hook, seen),
    ...judgeKeys(hook, seen),
  ].filter((finding) => finding !== undefined);
  const ofRun = judgeStatuses(hook, hookStatuses(hook.command, trials), {
    needsMore: hook.ignored.length > 0 || needsMachine.test(codeOfHook(hook)),
    message: `The ${hook.event} hook fails, and Codex goes on without a word.`,
  });
  const isExplained = ofCommand.some(({ code }) => code !== 'hook-timeout');
  return [ofMatcher ?? [], isForCodex ? ofCommand : [], isExplained ? [] : (ofRun ?? [])].flat();
}

/** The measured session makes no call. So with consent, a second session sets off the hooks on tools. */
function callRows(survey: CodexSurvey, done: Trials): Row[] {
  if (!done.sessions[0]?.ranPrograms || !survey.hooks.some(({ event }) => /^(Pre|Post)ToolUse$/.test(event))) return [];
  const row = sessionRow(survey, done.inSubject(true), true);
  const script = [[{ bash: 'true' }], [{ write: 'probe-sample.txt', text: 'A sample.\n' }]];
  return [{ ...row, id: callsId, flags: { ...row.flags, sandbox: 'danger-full-access' }, script }];
}
