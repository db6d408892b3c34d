import type { Warning } from '../../../core/codes.js';
import { mapAt, toList } from '../../../support/json.js';
import type { FinishedTrials } from '../../inspector.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { fromCell, inCell } from '../../subject.js';
import { type Hook, type PermissionRule, permissionRulesIn } from '../config/declared.js';
import { type BadValue, badValuesIn } from '../config/inert/bad-values.js';
import type { ClaudeSurvey, SettingsFile } from '../config/survey.js';
import { managedFile } from '../launch/managed.js';
import { losesOneEntry } from '../warnings/settings.js';
import { answerFor } from './known-names.js';
import { warningsIn } from './observed.js';

// Which of the files, hooks and rules that were written did Claude Code take?

export const managedFileIn = ({ settings }: ClaudeSurvey): SettingsFile | undefined =>
  settings.find(({ scope }) => scope === 'policySettings');

/** The subject's file that a warning names. A relative path starts at the inspected folder. */
export function fileNamedBy({ file }: Warning, survey: ClaudeSurvey): string | undefined {
  if (file === managedFile) return managedFileIn(survey)?.file;
  return file === undefined ? undefined : (fromCell(survey, file) ?? file);
}

/** The faults that Claude Code reported in a settings file. */
export const errorsIn = (source: SettingsFile, survey: ClaudeSurvey, trials: FinishedTrials) =>
  (answerFor(source, trials)?.errors ?? []).filter(({ file }) => file.endsWith(`/${inCell(survey, source.file)}`));

/** Whether Claude Code ignores a whole settings file. It lists the local scope if it keeps either local file. */
export function isDropped(source: SettingsFile, survey: ClaudeSurvey, trials: FinishedTrials): boolean {
  if (!source.value) return true;
  const errors = errorsIn(source, survey, trials);
  if (sharesScope(source, survey)) return errors.some(({ message }) => !losesOneEntry.test(message));
  return errors.length > 0 && !answerFor(source, trials)?.sources[source.scope];
}

export const keptSettings = (survey: ClaudeSurvey, trials: FinishedTrials): SettingsFile[] =>
  survey.settings.filter((source) => !isDropped(source, survey, trials));

export const droppedSettingsFiles = (survey: ClaudeSurvey, trials: FinishedTrials): SettingsFile[] =>
  survey.settings.filter((source) => isDropped(source, survey, trials));

/** The values for which a file was dropped. */
export const droppingValues = (source: SettingsFile, survey: ClaudeSurvey, trials: FinishedTrials): BadValue[] =>
  badValuesIn(
    source.value ?? {},
    errorsIn(source, survey, trials).filter(({ message }) => !losesOneEntry.test(message)),
  );

/** The hook events and rules that a release left out of a file that it kept, and of which it logged nothing. */
export function silentlySkipped(survey: ClaudeSurvey, trials: FinishedTrials): Warning[] {
  const logged = loggedSkips(trials).map((warning) => fileNamedBy(warning, survey));
  return survey.settings.flatMap((source) => {
    const { file, scope, value } = source;
    const answer = answerFor(source, trials);
    if (!answer || logged.includes(file) || sharesScope(source, survey) || isDropped(source, survey, trials)) return [];
    // Claude Code lists no source for a file of which nothing is left.
    const kept = answer.sources[scope] ?? {};
    const events = Object.entries(mapAt(value?.hooks))
      .filter(([event, groups]) => Array.isArray(groups) && valueAt(kept, ['hooks', event]) === undefined)
      .map(([event]) => ({ subject: event, said: `hooks.${event}` }));
    const rules = permissionRulesIn(source)
      .filter(({ behaviour, text }) => !toList(valueAt(kept, ['permissions', behaviour]) ?? []).includes(text))
      .map(({ behaviour, text }) => ({ subject: text, said: `permissions.${behaviour}: ${text}` }));
    const message = 'Asked for its settings, Claude Code had left this entry out.';
    return [...events, ...rules].map((entry): Warning => ({ code: 'setting-skipped', file, message, ...entry }));
  });
}

const loggedSkips = ({ sessions }: FinishedTrials): Warning[] =>
  sessions.flatMap(({ trial }) => warningsIn(trial, 'setting-skipped'));

const sharesScope = (source: SettingsFile, { settings }: ClaudeSurvey): boolean =>
  settings.filter(({ scope }) => scope === source.scope).length > 1;

/** Makes a function that says why Claude Code didn't take a hook's event or a rule from a file, if it didn't. */
export function makeSkipReason(survey: ClaudeSurvey, trials: FinishedTrials) {
  const dropped = droppedSettingsFiles(survey, trials).map(({ file }) => file);
  const skipped = [...loggedSkips(trials), ...silentlySkipped(survey, trials)];
  return (file: string, entry: string): string | undefined => {
    if (dropped.includes(file)) return `${file} is ignored whole.`;
    const isSkipped = skipped.some((warning) => warning.subject === entry && fileNamedBy(warning, survey) === file);
    return isSkipped ? `Claude Code skips ${entry}.` : undefined;
  };
}

/** Like `makeSkipReason`, for a hook. Claude Code can skip its event, its group or the hook alone. */
export function makeHookSkipReason(survey: ClaudeSurvey, trials: FinishedTrials): (hook: Hook) => string | undefined {
  const whySkipped = makeSkipReason(survey, trials);
  return ({ source, event, keys }) =>
    [event, keys.slice(0, -2).join('.'), keys.join('.')].map((entry) => whySkipped(source.file, entry)).find(Boolean);
}

/** The hooks of JSON files that Claude Code took. */
export function takenHooks(survey: ClaudeSurvey, trials: FinishedTrials, hooks = survey.hooks): Hook[] {
  const whySkipped = makeHookSkipReason(survey, trials);
  return hooks.filter((hook) => !whySkipped(hook));
}

/** The hooks of JSON files and of front matter. */
export const everyHook = ({ hookCode }: ClaudeSurvey): Hook[] => [...hookCode.keys()];

/** Like `takenHooks`, with the hooks in front matter too. */
export const hooksInForce = (survey: ClaudeSurvey, trials: FinishedTrials): Hook[] =>
  takenHooks(survey, trials, everyHook(survey));

export function takenRules(survey: ClaudeSurvey, trials: FinishedTrials): PermissionRule[] {
  const whySkipped = makeSkipReason(survey, trials);
  return survey.permissionRules.filter(({ file, text }) => !whySkipped(file, text));
}
