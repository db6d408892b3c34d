import type { Warning } from '../../../core/codes.js';
import type { Trials } from '../../inspector.js';
import type { PlacedWarning } from '../../shared/session/placed-warning.js';
import { type PermissionRule, toolIn } from '../config/declared.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { isCoveredByAnotherRule, mendsOf, ruleAdvice } from '../rules/settings/rule-advice.js';
import type { RuleOutcomes } from '../rules/settings/rule-calls.js';
import { fileNamedBy } from './in-force.js';
import { isRuleName } from './known-names.js';

/** The permission rule that a warning is about. One text can stand in several lists, and in several files. */
export function ruleNamedBy(warning: Warning, survey: ClaudeSurvey): PermissionRule | undefined {
  const { code, subject, message, said = '' } = warning;
  const [, list, origin, rest] = /^Permission (\w+) rule \((.*?)\): (.*)/s.exec(said) ?? [];
  if (rest === undefined && code !== 'rule-ineffective' && code !== 'setting-skipped') return undefined;
  const behaviour = list ?? /^permissions\.(\w+):/.exec(said)?.[1] ?? /^The (\w+) rule /.exec(message)?.[1];
  const file = fileNamedBy({ ...warning, file: warning.file ?? origin }, survey);
  const rules = survey.permissionRules
    .filter((rule) => rule.behaviour === behaviour)
    .filter(({ text }) => (rest === undefined ? text === subject : rest.startsWith(`${text} `)))
    .sort((a, b) => b.text.length - a.text.length);
  return rules.find((rule) => rule.file === file) ?? rules[0];
}

/** Claude Code remarks that an allow rule such as `Edit(*)` holds only in the working folders. It works there as meant. */
export const isAboutLoneStar = ({ code, said = '' }: Warning): boolean =>
  code === 'harness-warning' && /Permission allow rule "\w+\(\*\)" .* working directories/.test(said);

/** Puts a warning on its rule's line, with the mend. Drops it if the rule, or another beside it, does its job. */
export function placeOnRule(
  warning: Warning,
  rule: PermissionRule,
  { survey, trials, outcomes }: { survey: ClaudeSurvey; trials: Trials; outcomes: RuleOutcomes },
): PlacedWarning[] {
  const { file, line, text, behaviour } = rule;
  const placed = { ...warning, file, line, subject: text };
  const isStopped = behaviour === 'deny' && outcomes.get(rule)?.outcome === 'denied-by-rule';
  const [rewrite] = mendsOf(rule, survey);
  if (warning.code === 'harness-warning') return isStopped ? [] : [{ ...placed, finding: inOwnWords(warning, rule) }];
  if (warning.code === 'setting-skipped') {
    const message = `The ${behaviour} rule ${text} is skipped, because it is malformed. The rest of the file holds.`;
    return [{ ...placed, finding: { message, ...ruleAdvice(rule, rewrite, survey) } }];
  }
  const isHonoured = behaviour !== 'ask' && isRuleName(toolIn(text), trials);
  if (isStopped || isHonoured || isCoveredByAnotherRule(rule, survey.permissionRules)) return [];
  const message = `The ${behaviour} rule ${text} never matches.`;
  return [
    { ...placed, finding: { message, cause: `${behaviour} ${toolIn(text)}`, ...ruleAdvice(rule, rewrite, survey) } },
  ];
}

/** Claude Code says what is wrong with the rule, and in its last sentence what to do. */
function inOwnWords({ said = '' }: Warning, { behaviour, text }: PermissionRule): PlacedWarning['finding'] {
  const sentences = said.slice(said.indexOf(`): ${text} `) + text.length + 4).split(/(?<=\.) (?=[A-Z])/);
  const fix = sentences.length > 1 ? sentences.pop() : undefined;
  return {
    message: `The ${behaviour} rule ${text} ${sentences.join(' ')}`,
    cause: `${behaviour} ${sentences[0]}`,
    ...(fix && { fix }),
  };
}
