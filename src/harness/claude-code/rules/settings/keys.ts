import type { KeyPath } from '../../../../core/edit.js';
import type { Finding } from '../../../../core/inspection.js';
import { isMap, type Json } from '../../../../support/json.js';
import type { Trials } from '../../../inspector.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import { disarmSettings } from '../../config/inert/settings.js';
import type { SettingsFile } from '../../config/survey.js';
import { couldNotAsk } from '../../inspect/experiment.js';
import { keptSettings } from '../../inspect/in-force.js';
import { answerFor, askAboutKeys, knownNameRows } from '../../inspect/known-names.js';
import type { ClaudeRule } from '../rule.js';
import { keyAdvice } from './key-advice.js';

/** JSON has no comments, so people add keys like these as remarks. */
export const isRemark = (key: string): boolean =>
  /^[^a-z]|comment|^(description|notes?|name|id|title|version|docs?)$/i.test(key);

/** A key that the release doesn't know. */
export const ignoredSettings: ClaudeRule = {
  codes: ['setting-ignored'],
  experiments: knownNameRows,
  check(survey, trials) {
    const { unknown } = askAboutKeys(survey, trials);
    return {
      findings: keptSettings(survey, trials).flatMap((source) => ignoredKeys(source, unknown ?? [], trials)),
      notChecked: survey.settings.length > 0 && !unknown ? [couldNotAsk('Settings keys', trials)] : [],
    };
  },
};

const keptUnread =
  'Given a value that no setting takes, Claude Code kept it unread. It rejects that for a key that it knows.';
const leftOut = 'Asked for its settings, Claude Code had left this key out.';

function ignoredKeys(source: SettingsFile, unknownKeys: string[], trials: Trials): Finding[] {
  const { file, value = {}, scope } = source;
  const kept = answerFor(source, trials)?.sources[scope];
  const unknown: KeyPath[] = unknownKeys
    .map((key) => (key in value ? [key] : key.split('.')))
    .filter((path) => valueAt(value, path) !== undefined);
  return [...unknown, ...strippedKeys(disarmSettings(value), kept, [])]
    .filter((path) => !isRemark(String(path.at(-1))))
    .map((path) => ({
      code: 'setting-ignored',
      file,
      line: source.lineOf(path),
      subject: path.filter((part) => typeof part === 'string').join('.'),
      message: `The key "${path.at(-1)}" has no effect.`,
      evidence: unknown.includes(path) ? keptUnread : leftOut,
      ...keyAdvice(source, path),
    }));
}

/** The keys that were written and not kept. A hook event or a list entry that was left out has a warning of its own. */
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
