import type { Finding } from '../../../../core/inspection.js';
import type { FinishedTrials, Rule } from '../../../inspector.js';
import type { CommandHook } from '../../config/hook-survey.js';
import type { CodexSurvey } from '../../config/survey.js';
import { couldNotAsk } from '../experiment.js';
import { judgeKeys, judgePatchField, judgePath, judgeScript, judgeVariables } from './commands.js';
import { eventRows, isUnknownEvent, judgeEvents } from './events.js';
import { judgeMatcher } from './matchers.js';
import { judgeRefusal } from './refusals.js';
import { callRows, judgeRun } from './runs.js';
import { type Shown, shownBy, standInRows } from './stand-ins.js';

/** A hook that never runs, can't run, or doesn't do what it was written for. */
export const hookRule: Rule<CodexSurvey> = {
  codes: [
    ...(['hook-matcher', 'hook-failed', 'hook-variable', 'hook-condition', 'hook-output', 'hook-path'] as const),
    ...(['hook-timeout', 'hook-disabled', 'setting-ignored'] as const),
  ],
  experiments: (survey, done) => [...standInRows(survey), ...eventRows(survey), ...callRows(survey, done)],
  check(survey, trials) {
    const shown = shownBy(survey, trials);
    if (!shown) return { notChecked: survey.hooks.length > 0 ? [couldNotAsk('The hooks', trials)] : [] };
    const judged = survey.hooks
      .filter(({ event }) => !isUnknownEvent(event, trials))
      .flatMap((hook) => judgeHook(hook, survey, trials, shown));
    return {
      findings: [...judgeEvents(survey, trials, shown), ...judged.filter((one) => typeof one !== 'string')],
      notChecked: judged.filter((one) => typeof one === 'string'),
    };
  },
};

function judgeHook(hook: CommandHook, survey: CodexSurvey, trials: FinishedTrials, shown: Shown): (Finding | string)[] {
  const { source, matcher } = hook;
  const isRefused = trials.sessions[0].trial.reading.warnings.some(
    ({ subject, file }) => matcher && subject === matcher && file?.endsWith(source.file.replace(/^(\.\.\/|~\/)+/, '')),
  );
  const ofMatcher = isRefused ? undefined : judgeMatcher(hook, survey.hooks, shown);
  // In a file that is shared, a hook that catches nothing of Codex's is another harness's.
  const isForCodex = !hook.isShared || !matcher || shown.firings(hook).length > 0;
  const ofCommand = [
    judgePath(hook, survey) ?? judgeScript(hook, survey),
    ...judgeVariables(hook, survey, shown),
    judgeRefusal(hook, shown),
    judgePatchField(hook, shown),
    ...judgeKeys(hook, shown),
  ].filter((finding) => finding !== undefined);
  const ofRun = ofCommand.some(({ code }) => code !== 'hook-timeout') ? undefined : judgeRun(hook, trials);
  return [ofMatcher ?? [], isForCodex ? ofCommand : [], ofRun ?? []].flat();
}
