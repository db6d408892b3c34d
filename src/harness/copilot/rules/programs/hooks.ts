import type { Finding } from '../../../../core/inspection.js';
import { mapAt } from '../../../../support/json.js';
import { isFailedStatus, judgeStatuses } from '../../../shared/hooks/findings.js';
import { needsMachine } from '../../../shared/hooks/scripts.js';
import { notOffered, type StateAndReason } from '../../../shared/prose/items.js';
import type { CopilotHook } from '../../config/hooks.js';
import { hookSources } from '../../config/program-survey.js';
import { codeTextOf, consequenceOf, judgeAnswer, judgeKeys, judgeScript, judgeVariables } from './commands.js';
import { judgeFields, judgeSecondParse } from './fields.js';
import { findDisablingFile, judgeDisabledHooks, judgeMisplacedFiles, judgeSkippedEvents } from './hook-files.js';
import type { ProgramResults } from './index.js';
import { judgeEntry, judgeEvents, judgeMatcher } from './matchers.js';
import { statusesOf } from './runs.js';

/** Returns findings, and a sentence for each thing that could not be checked. */
export function judgeHooks(results: ProgramResults): (Finding | string)[] {
  const { survey, fileTrial, hookTrial } = results;
  if (!fileTrial || !hookTrial) return [];
  // A file that is turned off, or not read from this folder, has no fault that matters here.
  const files = hookSources(survey).filter(
    (source) => (fileTrial.took(source) || fileTrial.complaintAbout(source)) && !source.meant?.disableAllHooks,
  );
  return [
    ...judgeDisabledHooks(survey, fileTrial),
    ...(findDisablingFile(survey) ? [] : judgeMisplacedFiles(survey, fileTrial)),
    ...files.flatMap((source) => judgeEvents(source, survey.hooks, hookTrial)),
    ...files.filter(fileTrial.took).flatMap((source) => judgeSkippedEvents(source, hookTrial)),
    ...survey.hooks.filter(({ source }) => files.includes(source)).flatMap((hook) => judgeHook(hook, results)),
  ];
}

export function hookState(hook: CopilotHook, results: ProgramResults): StateAndReason {
  const { survey, trials, fileTrial, hookTrial } = results;
  const { source, event } = hook;
  if (!fileTrial || !hookTrial) return { state: 'not checked' };
  if (!hookTrial.knows(event))
    return { state: source.isShared ? 'not offered' : 'ignored', reason: `Copilot has no event ${event}.` };
  if (!fileTrial.took(source)) {
    if (fileTrial.complaintAbout(source)) return { state: 'ignored', reason: 'Copilot drops its file.' };
    const isOff = findDisablingFile(survey) || source.meant?.disableAllHooks;
    return notOffered(isOff ? 'disableAllHooks turns it off.' : "Copilot doesn't read its file from this folder.");
  }
  if (!Array.isArray(mapAt(source.meant?.hooks)[event]) && !hookTrial.ran('single'))
    return { state: 'ignored', reason: `${event} holds no list.` };
  const fault = judgeHook(hook, results)
    .filter((one) => typeof one !== 'string')
    .find(({ code }) => !/^(hook-(timeout|condition)|setting-ignored)$/.test(code));
  if (fault) return { state: 'ignored', reason: fault.message };
  const statuses = statusesOf(hook, survey, trials);
  return { state: statuses.length > 0 && !statuses.some(isFailedStatus) ? 'offered' : 'not checked' };
}

function judgeHook(hook: CopilotHook, { survey, trials, fileTrial, hookTrial }: ProgramResults): (Finding | string)[] {
  if (!fileTrial || !hookTrial?.knows(hook.event)) return [];
  const skipped = judgeEntry(hook, hookTrial);
  // If the entry made Copilot drop its settings file, the finding on that file says so.
  const isFileFault = skipped && survey.settingsFiles.includes(hook.source) && !fileTrial.took(hook.source);
  const ofEntry = isFileFault ? [] : [skipped ?? judgeMatcher(hook, survey.hooks, hookTrial) ?? []].flat();
  // In Claude Code's file, a hook that fires for none of Copilot's tools is meant for Claude Code alone.
  if (hook.source.isShared && !skipped && hookTrial.firings(hook)?.length === 0) return ofEntry;
  const ofCommand = [
    judgeScript(hook, survey, hookTrial) ?? [],
    judgeAnswer(hook, hookTrial) ?? [],
    judgeVariables(hook, hookTrial),
    judgeFields(hook, hookTrial),
    judgeSecondParse(hook, hookTrial),
    judgeKeys(hook, hookTrial),
  ].flat();
  if (ofCommand.some(({ code }) => /^hook-(failed|variable)$/.test(code))) return [...ofEntry, ...ofCommand];
  const ofRun = judgeStatuses(hook, statusesOf(hook, survey, trials), {
    needsMore: hook.ignored.length > 0 || needsMachine.test(codeTextOf(hook)),
    message: `The ${hook.event} hook fails.`,
    consequence: consequenceOf(hook, hookTrial),
  });
  return [ofEntry, ofCommand, ofRun ?? []].flat();
}
