import type { KeyPath } from '../../../../core/edit.js';
import type { Finding } from '../../../../core/inspection.js';
import { isMap, type Json, type JsonObject } from '../../../../support/json.js';
import { nearest } from '../../../../support/text.js';
import type { Rule } from '../../../inspector.js';
import { disarmSettings } from '../../config/inert.js';
import { faultIn, valueAt } from '../../config/json-file.js';
import type { ClaudeSurvey, SettingsFile } from '../../config/survey.js';
import { couldNotAsk, type SettingsAnswer } from '../../inspect/experiment.js';
import { errorsIn, isDropped } from '../../inspect/in-force.js';
import { answerFor, askAboutKeys, vocabularyRows } from '../../inspect/vocabulary.js';

/** Only for the advice. Whether a key is known is the harness's to say. */
const commonKeys = [
  ...['permissions', 'hooks', 'env', 'model', 'statusLine', 'outputStyle', 'sandbox', 'apiKeyHelper', 'skillOverrides'],
  ...[
    'enableAllProjectMcpServers',
    'enabledMcpjsonServers',
    'disabledMcpjsonServers',
    'enabledPlugins',
    'disableAllHooks',
  ],
  ...['includeCoAuthoredBy', 'cleanupPeriodDays', 'disableBundledSkills', 'allow', 'deny', 'ask', 'defaultMode'],
  ...['additionalDirectories', 'matcher', 'command', 'timeout', 'type'],
];
const properPlaces: Record<string, string> = {
  mcpServers: 'Move the servers to .mcp.json.',
  allowedTools: 'Put these under permissions.allow.',
  disallowedTools: 'Put these under permissions.deny.',
  ignorePatterns: 'Write Read(…) rules under permissions.deny.',
  ...Object.fromEntries(['allow', 'deny', 'ask', 'defaultMode'].map((key) => [key, 'Move it under permissions.'])),
};
/** Keys that people add as remarks, JSON having none. */
const isRemark = (key: string): boolean =>
  /^[^a-z]|comment|^(description|notes?|name|id|title|version|docs?)$/i.test(key);

/** A settings file that is ignored whole, and a key that has no effect. */
export const settings: Rule<ClaudeSurvey> = {
  codes: ['settings-dropped', 'setting-ignored'],
  experiments: vocabularyRows,
  check(survey, trials) {
    const { unknown } = askAboutKeys(survey, trials);
    return {
      findings: survey.settings.flatMap((source) =>
        isDropped(source, survey, trials)
          ? whyDropped(source, errorsIn(source, survey, trials))
          : ignoredKeys(source, answerFor(source, trials)?.sources[source.scope], unknown ?? []),
      ),
      notChecked: survey.settings.length > 0 && !unknown ? [couldNotAsk('Settings keys', trials)] : [],
    };
  },
};

function whyDropped(source: SettingsFile, errors: SettingsAnswer['errors']): Finding[] {
  const { file, value, scope, text } = source;
  const fault = faultIn(source);
  const isUnusablePolicy = scope === 'policySettings' && text.trim() !== '';
  return (isUnusablePolicy ? [{ path: '', message: '' }] : errors).map(({ path, message }) => {
    const { line, why, fix } =
      fault && (!value || path === '')
        ? fault
        : { line: source.lineOf(path.split('.')), why: `of ${path}`, fix: `Correct ${path}.` };
    return {
      code: 'settings-dropped',
      file,
      line,
      subject: path,
      message: `The whole file is ignored, with every rule and hook in it, because ${why}.`,
      evidence: isUnusablePolicy
        ? 'It is no JSON object, so the sessions ran without it.'
        : `Claude Code left it out of its settings, and said: ${message}`,
      fix,
    };
  });
}

function ignoredKeys(source: SettingsFile, kept: JsonObject | undefined, unknownKeys: string[]): Finding[] {
  const { file, value = {} } = source;
  const unknown = unknownKeys
    .map((key) => (key in value ? [key] : key.split('.')))
    .filter((path) => valueAt(value, path) !== undefined);
  const stripped = kept ? strippedKeys(disarmSettings(value), kept, []) : [];
  const finding = (path: KeyPath, evidence: string): Finding => {
    const key = String(path.at(-1));
    const meant = nearest(
      key,
      commonKeys.filter((known) => known !== key),
    );
    const isTop = path.length === 1;
    return {
      code: 'setting-ignored',
      file,
      line: source.lineOf(path),
      subject: path.filter((part) => typeof part === 'string').join('.'),
      message: `The key "${key}" has no effect.`,
      evidence,
      fix:
        (isTop && properPlaces[key]) ||
        (meant ? `Did you mean "${meant}"?` : 'Check its name and value against this release, or remove it.'),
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
