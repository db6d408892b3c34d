import path from 'node:path';
import type { Finding } from '../../../../core/inspection.js';
import type { Call } from '../../../../core/script.js';
import type { FinishedTrials, Rule } from '../../../inspector.js';
import { type PermissionRule, toolIn } from '../../config/declared.js';
import { mostRules, sampleOf } from '../../config/sample-calls.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { couldNotAsk } from '../../inspect/experiment.js';
import { takenRules } from '../../inspect/in-force.js';
import { serverToolRows, serverTools } from '../../inspect/sessions.js';
import { isRuleName, unknownToolTest, vocabularyRows } from '../../inspect/vocabulary.js';
import { onlySlipOf } from './entry-advice.js';
import { hasTwin, mendsOf, ruleAdvice } from './rule-advice.js';
import { callRows, type Outcomes, outcomesOf, triable, tryRewrites } from './rule-calls.js';
import { checkLock, lockRows } from './rule-lock.js';
import { misspeltName } from './rule-names.js';

/** A deny rule that doesn't stop what it names, and an allow rule that allows nothing. */
export const permissions: Rule<ClaudeSurvey> = {
  codes: ['rule-ineffective', 'rule-shadowed', 'setting-ignored'],
  experiments: (survey, done) => [
    ...callRows(survey, done),
    ...lockRows(survey),
    ...vocabularyRows(survey, done),
    ...serverToolRows(survey, done),
  ],
  check(survey, trials) {
    const outcomes = outcomesOf(survey, trials);
    const untried = triable(survey).length - outcomes.size;
    const isUnanswered = [...outcomes.values()].some(({ outcome }) => !outcome);
    const locked = checkLock(survey, trials);
    const rules = takenRules(survey, trials).filter((rule) => locked.findings.every(({ file }) => file !== rule.file));
    return {
      findings: [...locked.findings, ...checkRules(rules, outcomes, survey, trials)],
      notChecked: [
        ...locked.notChecked,
        ...(isUnanswered ? [couldNotAsk('Permission rules', trials)] : []),
        ...(untried > 0
          ? [`The last ${untried} permission rules: probe tries at most ${mostRules}, deny rules first.`]
          : []),
      ],
    };
  },
};

const describe = (call: Call): string =>
  'bash' in call
    ? `Bash with "${call.bash}"`
    : 'read' in call
      ? `Read of ${path.posix.normalize(call.read)}`
      : `Write to ${path.posix.normalize('write' in call ? call.write : '')}`;

function checkRules(
  rules: PermissionRule[],
  outcomes: Outcomes,
  survey: ClaudeSurvey,
  trials: FinishedTrials,
): Finding[] {
  const isUnknownTool = unknownToolTest(survey, trials);
  const mcpTools = serverTools(survey, trials);
  const { working } = tryRewrites(survey, trials);
  return rules.flatMap((rule): Finding[] => {
    const { behaviour, text, file, line } = rule;
    const say = (code: Finding['code'], message: string, evidence: string, fix: string, more?: Partial<Finding>) => [
      { code, file, line, subject: text, message, evidence, fix, ...more },
    ];
    const { call, outcome } = outcomes.get(rule) ?? {};
    const tool = toolIn(text);
    const misspelt = misspeltName(rule, survey, trials);
    if (misspelt) return [misspelt];
    if (call && behaviour !== 'allow' && outcome === 'not-approved')
      return say(
        'rule-ineffective',
        `The ${behaviour} rule ${text} doesn't stop what it names.`,
        `${describe(call)} got past every deny rule${behaviour === 'ask' ? ', with this one among them' : ''}, as far as the approval.`,
        generalAdvice(tool),
        { cause: working.get(rule)?.why.join(' '), ...ruleAdvice(rule, working.get(rule), survey) },
      );
    if (
      call &&
      behaviour === 'allow' &&
      outcome === 'denied-by-rule' &&
      !/\(\W*\)$/.test(text) &&
      isCovered(rule, rules)
    )
      return say(
        'rule-shadowed',
        `The allow rule ${text} has no effect, because a deny rule wins.`,
        `${describe(call)} was denied by a rule.`,
        'Narrow the deny rule, or remove this one.',
      );
    const namesNoTool = /^[A-Z]/.test(tool) && isUnknownTool?.(tool) && !isRuleName(tool, trials);
    if (behaviour === 'allow' && namesNoTool && !hasTwin(rule, rules))
      return say(
        'rule-ineffective',
        `The allow rule ${text} names no tool.`,
        `Asked, Claude Code knows no tool ${tool}.`,
        'Name a tool that this release has, or remove it.',
        { cause: `allow ${tool}`, ...ruleAdvice(rule, mendsOf(rule, survey)[0], survey) },
      );
    const offered = [...mcpTools].find(([prefix]) => tool.startsWith(prefix))?.[1];
    if (!offered || tool.includes('*') || offered.includes(tool)) return [];
    const meant = onlySlipOf(tool, offered);
    const rewrite = meant
      ? { texts: [text.replace(tool, meant)], why: [`The tool is spelt ${meant}.`], isSure: false }
      : undefined;
    return say(
      'rule-ineffective',
      `The ${behaviour} rule ${text} names no tool of its server.`,
      `The server offers ${offered.slice(0, 8).join(', ')}.`,
      "Correct the tool's name.",
      ruleAdvice(rule, rewrite, survey),
    );
  });
}

/** An allow rule that ends in a wildcard also allows longer calls, which a deny rule for one exact call leaves alone. */
const isCovered = (allow: PermissionRule, rules: PermissionRule[]): boolean =>
  !allow.text.includes('*') ||
  rules.every(
    ({ behaviour, text }) =>
      behaviour !== 'deny' ||
      text.includes('*') ||
      JSON.stringify(sampleOf({ text })) !== JSON.stringify(sampleOf(allow)),
  );

/** For a rule of which no rewrite was seen to work. */
const generalAdvice = (tool: string): string =>
  tool === 'Bash'
    ? 'Deny the program itself, or check the whole command in a PreToolUse hook.'
    : 'Paths follow .gitignore: no braces and no variables. ~/ is the home, and // the root.';
