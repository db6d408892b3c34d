import type { Edit } from '../../../../core/edit.js';
import type { PermissionRule } from '../../config/declared.js';
import { valueAt } from '../../config/json-file.js';
import type { ClaudeSurvey } from '../../config/survey.js';

/** Puts `text` in a rule's place. An allow rule gets no edit, since one that starts to match allows more. */
export function rewriteRule(rule: PermissionRule, text: string, { settings }: ClaudeSurvey): Edit[] | undefined {
  const { file, behaviour } = rule;
  const list = valueAt(settings.find((source) => source.file === file)?.value, ['permissions', behaviour]);
  if (behaviour === 'allow' || !Array.isArray(list) || list.includes(text)) return undefined;
  return [{ file, kind: 'set', path: ['permissions', behaviour, list.indexOf(rule.text)], value: text }];
}
