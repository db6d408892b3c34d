import type { Warning } from '../../../core/codes.js';
import { isMap, toList } from '../../../support/json.js';
import type { FinishedTrials, Trial } from '../../inspector.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { fromCell, inCell } from '../../subject.js';
import { type Hook, type PermissionRule, permissionRulesIn } from '../config/declared.js';
import { type BadValue, badValuesIn } from '../config/inert/bad-values.js';
import type { ClaudeSurvey, SettingsFile } from '../config/survey.js';
import { managedFile } from '../launch/managed.js';
import { losesOneEntry } from '../warnings/settings.js';
import type { SettingsAnswer } from './experiment.js';
import { answerFor } from './vocabulary.js';

// Which of the files, hooks and rules that were written did Claude Code take?

export const warningsIn = (trial: Trial | undefined, code?: Warning['code']): Warning[] =>
  (trial?.observation.warnings ?? []).filter((warning) => !code || warning.code === code);

/** The subject's file that a warning names. A relative path starts at the inspected folder. */
export function fileNamedBy({ file }: Warning, survey: ClaudeSurvey): string | undefined {
  if (file === managedFile) return survey.settings.find(({ scope }) => scope === 'policySettings')?.file;
  return file === undefined ? undefined : (fromCell(survey, file) ?? file);
}

export const errorsIn = (
  source: SettingsFile,
  survey: ClaudeSurvey,
  trials: FinishedTrials,
): SettingsAnswer['errors'] =>
  (answerFor(source, trials)?.errors ?? []).filter(({ file }) => file.endsWith(`/${inCell(survey, source.file)}`));

/** Whether nothing of a settings file holds. Two local files share one scope, which is there if either is kept. */
export function isDropped(source: SettingsFile, survey: ClaudeSurvey, trials: FinishedTrials): boolean {
  if (!source.value) return true;
  const errors = errorsIn(source, survey, trials);
  if (sharesScope(source, survey)) return errors.some(({ message }) => !losesOneEntry.test(message));
  return errors.length > 0 && !answerFor(source, trials)?.sources[source.scope];
}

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
    // A file of which nothing is left is no source.
    const kept = answer.sources[scope] ?? {};
    const events = Object.entries(isMap(value?.hooks) ? value.hooks : {})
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

/** Gives the reason why Claude Code didn't take a hook's event or a rule from a file, or `undefined` if it did. */
export function skipTest(
  survey: ClaudeSurvey,
  trials: FinishedTrials,
): (file: string, entry: string) => string | undefined {
  const dropped = survey.settings.filter((source) => isDropped(source, survey, trials)).map(({ file }) => file);
  const skipped = [...loggedSkips(trials), ...silentlySkipped(survey, trials)];
  return (file, entry) => {
    if (dropped.includes(file)) return `${file} is ignored whole.`;
    const isSkipped = skipped.some((warning) => warning.subject === entry && fileNamedBy(warning, survey) === file);
    return isSkipped ? `Claude Code skips ${entry}.` : undefined;
  };
}

/** The same for a hook, which goes with its event, with its group, or alone. */
export function hookSkipTest(survey: ClaudeSurvey, trials: FinishedTrials): (hook: Hook) => string | undefined {
  const whySkipped = skipTest(survey, trials);
  return ({ source, event, keys }) =>
    [event, keys.slice(0, -2).join('.'), keys.join('.')].map((entry) => whySkipped(source.file, entry)).find(Boolean);
}

export function takenHooks(survey: ClaudeSurvey, trials: FinishedTrials): Hook[] {
  const whySkipped = hookSkipTest(survey, trials);
  return survey.hooks.filter((hook) => !whySkipped(hook));
}

export function takenRules(survey: ClaudeSurvey, trials: FinishedTrials): PermissionRule[] {
  const whySkipped = skipTest(survey, trials);
  return survey.permissionRules.filter(({ file, text }) => !whySkipped(file, text));
}
