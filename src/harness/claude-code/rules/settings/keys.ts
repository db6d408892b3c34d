import type { KeyPath } from '../../../../core/edit.js';
import type { Finding } from '../../../../core/inspection.js';
import { isMap, type Json, type JsonObject } from '../../../../support/json.js';
import type { Rule } from '../../../inspector.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import { disarmSettings } from '../../config/inert/settings.js';
import type { ClaudeSurvey, SettingsFile } from '../../config/survey.js';
import { couldNotAsk } from '../../inspect/experiment.js';
import { isDropped } from '../../inspect/in-force.js';
import { answerFor, askAboutKeys, vocabularyRows } from '../../inspect/vocabulary.js';
import { keyAdvice } from './key-advice.js';

/** Keys that people add as remarks, JSON having none. */
export const isRemark = (key: string): boolean =>
  /^[^a-z]|comment|^(description|notes?|name|id|title|version|docs?)$/i.test(key);

/** A key that the release doesn't know. */
export const settings: Rule<ClaudeSurvey> = {
  codes: ['setting-ignored'],
  experiments: vocabularyRows,
  check(survey, trials) {
    const { unknown } = askAboutKeys(survey, trials);
    return {
      findings: survey.settings.flatMap((source) =>
        isDropped(source, survey, trials)
          ? []
          : ignoredKeys(source, answerFor(source, trials)?.sources[source.scope], unknown ?? []),
      ),
      notChecked: survey.settings.length > 0 && !unknown ? [couldNotAsk('Settings keys', trials)] : [],
    };
  },
};

function ignoredKeys(source: SettingsFile, kept: JsonObject | undefined, unknownKeys: string[]): Finding[] {
  const { file, value = {} } = source;
  const unknown = unknownKeys
    .map((key) => (key in value ? [key] : key.split('.')))
    .filter((path) => valueAt(value, path) !== undefined);
  const stripped = kept ? strippedKeys(disarmSettings(value), kept, []) : [];
  const finding = (path: KeyPath, evidence: string): Finding => {
    const key = String(path.at(-1));
    return {
      code: 'setting-ignored',
      file,
      line: source.lineOf(path),
      subject: path.filter((part) => typeof part === 'string').join('.'),
      message: `The key "${key}" has no effect.`,
      evidence,
      ...keyAdvice(source, path),
    };
  };
  return [
    ...unknown.map((path) => ({
      path,
      evidence:
        'Given a value that no setting takes, Claude Code kept it unread. It rejects that for a key that it knows.',
    })),
    ...stripped.map((path) => ({ path, evidence: 'Asked for its settings, Claude Code had left this key out.' })),
  ]
    .filter(({ path }) => !isRemark(String(path.at(-1))))
    .map(({ path, evidence }) => finding(path, evidence));
}

/** The keys that were written and not kept. A hook event or list entry that went has a warning of its own. */
function strippedKeys(written: Json, kept: Json | undefined, path: KeyPath): KeyPath[] {
  if (Array.isArray(written)) {
    const isWhole = Array.isArray(kept) && kept.length === written.length;
    return isWhole ? written.flatMap((item, index) => strippedKeys(item, kept[index], [...path, index])) : [];
  }
  if (!isMap(written) || !isMap(kept) || path[0] === 'env') return [];
  return Object.entries(written).flatMap(([key, inner]) => {
    if (key in kept) return strippedKeys(inner, kept[key], [...path, key]);
    const isEvent = path.length === 1 && path[0] === 'hooks';
    // The copy's text may be probe's stand-in, and an empty value loses nothing.
    const isTelling =
      (inner !== null && (inner !== 'true' || path[0] === 'hooks') && JSON.stringify(inner).length !== 2) ||
      typeof inner === 'number';
    return isEvent || key === 'hooks' || !isTelling ? [] : [[...path, key]];
  });
}
