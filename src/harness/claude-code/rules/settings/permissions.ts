import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../../../../core/inspection.js';
import type { Call } from '../../../../core/script.js';
import type { FinishedTrials } from '../../../inspector.js';
import { toRuleResult } from '../../../shared/findings.js';
import { type PermissionRule, toolIn } from '../../config/declared.js';
import { mostRules, sampleOf } from '../../config/sample-calls.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { couldNotAsk } from '../../inspect/experiment.js';
import { takenRules } from '../../inspect/in-force.js';
import { isRuleName, knownNameRows, makeUnknownToolTest } from '../../inspect/known-names.js';
import { serverToolRows, serverTools } from '../../inspect/sessions.js';
import type { ClaudeRule } from '../rule.js';
import { findingOnRule, isCoveredByAnotherRule, mendsOf, type RuleRewrite, ruleAdvice } from './rule-advice.js';
import { callRows, outcomesOf, type RuleOutcomes, triableRules, tryRewrites } from './rule-calls.js';
import { checkLock, lockRows } from './rule-lock.js';
import { misspeltName, unknownServerTool } from './rule-names.js';

/** A deny rule that doesn't stop what it names, and an allow rule that allows nothing. */
export const permissions: ClaudeRule = {
  codes: ['rule-ineffective', 'rule-shadowed', 'setting-ignored'],
  experiments: (survey, done) => [
    ...callRows(survey, done),
    ...lockRows(survey),
    ...knownNameRows(survey, done),
    ...serverToolRows(survey, done),
  ],
  check(survey, trials) {
    const outcomes = outcomesOf(survey, trials);
    const untried = triableRules(survey).length - outcomes.size;
    const isUnanswered = [...outcomes.values()].some(({ outcome }) => !outcome);
    const locked = toRuleResult(checkLock(survey, trials));
    const rules = takenRules(survey, trials).filter((rule) => locked.findings.every(({ file }) => file !== rule.file));
    const { notChecked } = locked;
    if (isUnanswered) notChecked.push(couldNotAsk('Permission rules', trials));
    if (untried > 0)
      notChecked.push(`The last ${untried} permission rules: probe tries at most ${mostRules}, deny rules first.`);
    return { findings: [...locked.findings, ...checkRules(rules, outcomes, survey, trials)], notChecked };
  },
};

function checkRules(rules: PermissionRule[], outcomes: RuleOutcomes, survey: ClaudeSurvey, trials: FinishedTrials) {
  const isUnknownTool = makeUnknownToolTest(survey, trials);
  const toolsOfServers = [...serverTools(survey, trials)];
  const { working } = tryRewrites(survey, trials);
  return rules.flatMap((rule): Finding | [] => {
    const { behaviour, text } = rule;
    const { call, outcome } = outcomes.get(rule) ?? {};
    const tool = toolIn(text);
    const misspelt = misspeltName(rule, survey, trials);
    if (misspelt) return misspelt;
    if (call && behaviour !== 'allow' && outcome === 'not-approved')
      return stopsNothing(rule, call, working.get(rule), survey);
    if (call && behaviour === 'allow' && outcome === 'denied-by-rule' && isWhollyDenied(rule, rules))
      return {
        ...findingOnRule(rule),
        code: 'rule-shadowed',
        message: `The allow rule ${text} has no effect, because a deny rule wins.`,
        evidence: `${describeCall(call)} was denied by a rule.`,
        fix: 'Narrow the deny rule, or remove this one.',
      };
    const namesNoTool = /^[A-Z]/.test(tool) && isUnknownTool?.(tool) && !isRuleName(tool, trials);
    if (behaviour === 'allow' && namesNoTool && !isCoveredByAnotherRule(rule, rules))
      return {
        ...findingOnRule(rule),
        message: `The allow rule ${text} names no tool.`,
        evidence: `Asked, Claude Code knows no tool ${tool}.`,
        fix: 'Name a tool that this release has, or remove it.',
        cause: `allow ${tool}`,
        ...ruleAdvice(rule, mendsOf(rule, survey)[0], survey),
      };
    const offered = toolsOfServers.find(([prefix]) => tool.startsWith(prefix))?.[1];
    return offered && !tool.includes('*') && !offered.includes(tool) ? unknownServerTool(rule, offered, survey) : [];
  });
}

/** `rewrite` is one that was seen to stop the call, if any was. */
function stopsNothing(
  rule: PermissionRule,
  call: Call,
  rewrite: RuleRewrite | undefined,
  survey: ClaudeSurvey,
): Finding {
  const { behaviour, text } = rule;
  return {
    ...findingOnRule(rule),
    message: `The ${behaviour} rule ${text} doesn't stop what it names.`,
    evidence: `${describeCall(call)} got past every deny rule${behaviour === 'ask' ? ', with this one among them' : ''}, as far as the approval.`,
    fix:
      toolIn(text) === 'Bash'
        ? 'Deny the program itself, or check the whole command in a PreToolUse hook.'
        : 'Paths follow .gitignore: no braces and no variables. ~/ is the home, and // the root.',
    cause: rewrite?.why.join(' '),
    ...ruleAdvice(rule, rewrite, survey),
  };
}

function describeCall(call: Call): string {
  if ('bash' in call) return `Bash with "${call.bash}"`;
  if ('read' in call) return `Read of ${path.posix.normalize(call.read)}`;
  return `Write to ${path.posix.normalize('write' in call ? call.write : '')}`;
}

/** An allow rule with a wildcard also allows other calls, which a deny rule for one exact call leaves alone. */
function isWhollyDenied(allow: PermissionRule, rules: PermissionRule[]): boolean {
  if (/\(\W*\)$/.test(allow.text)) return false;
  const deniesOnlySample = ({ behaviour, text }: PermissionRule) =>
    behaviour === 'deny' && !text.includes('*') && isDeepStrictEqual(sampleOf({ text }), sampleOf(allow));
  return !allow.text.includes('*') || !rules.some(deniesOnlySample);
}
