import path from 'node:path';
import { factOf } from '../../../../core/fact.js';
import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import type { Call } from '../../../../core/script.js';
import type { Rule, Trials } from '../../../inspector.js';
import { type PermissionRule, toolIn } from '../../config/declared.js';
import { asJson } from '../../config/json-file.js';
import { absolutePath, mostRules, sampleOf, writingTools } from '../../config/sample-calls.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { couldNotAsk, experiment } from '../../inspect/experiment.js';
import { takenRules } from '../../inspect/in-force.js';
import { serverToolRows, serverTools } from '../../inspect/sessions.js';
import { unknownToolTest, vocabularyRows } from '../../inspect/vocabulary.js';
import { rewriteRule } from './rule-advice.js';
import { checkLock, lockRows } from './rule-lock.js';

/** A deny rule that doesn't stop what it names, and an allow rule that allows nothing. */
export const permissions: Rule<ClaudeSurvey> = {
  codes: ['rule-ineffective', 'rule-shadowed', 'setting-ignored'],
  experiments: (survey, done) => [
    ...callRows(survey),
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
      findings: [
        ...locked.findings,
        ...checkRules(survey, rules, outcomes, unknownToolTest(survey, trials), serverTools(survey, trials)),
      ],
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

function triable(survey: ClaudeSurvey): { rule: PermissionRule; call: Call }[] {
  const having = (wanted: string) => survey.permissionRules.filter(({ behaviour }) => behaviour === wanted);
  const denying = having('deny');
  // A deny rule may well carve an exception out of a wider allow rule, so only a plain one is tried against them.
  const plain = having('allow').filter(({ text }) => denying.length > 0 && !/\*./.test(text.replace(/\*+\)$/, '')));
  return [...denying, ...plain].flatMap((rule) => {
    const call = sampleOf(rule, survey.topFolders);
    return call ? { rule, call } : [];
  });
}

/**
 * Makes the call that each rule names, in an empty workspace that has only the deny rules. Two things keep a call from
 * running where a rule fails: a hook has every call wait for an approval that nobody gives, and no rule allows any.
 */
function callRows(survey: ClaudeSurvey): Row[] {
  const tried = triable(survey).slice(0, mostRules);
  if (tried.length === 0) return [];
  const asks = JSON.stringify({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'ask',
      permissionDecisionReason: 'Only a trial.',
    },
  });
  const deny = survey.permissionRules.filter(({ behaviour }) => behaviour === 'deny').map(({ text }) => text);
  const files: Row['files'] = { 'workspace/.claude/settings.json': asJson({ permissions: { deny } }) };
  const settings = { hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: `echo '${asks}'` }] }] } };
  return [experiment('rules', { files, settings, script: [tried.map(({ call }) => call)], timeout: 120 })];
}

const describe = (call: Call): string =>
  'bash' in call
    ? `Bash with "${call.bash}"`
    : 'read' in call
      ? `Read of ${path.posix.normalize(call.read)}`
      : `Write to ${path.posix.normalize('write' in call ? call.write : '')}`;

/** What became of the call that each rule names. */
export function outcomesOf(
  survey: ClaudeSurvey,
  trials: Trials,
): Map<PermissionRule, { call: Call; outcome: unknown }> {
  const facts = trials.get('rules')?.observation.facts ?? {};
  const tried = triable(survey).slice(0, mostRules);
  return new Map(tried.map(({ rule, call }, index) => [rule, { call, outcome: factOf(facts, `step.${index + 1}`) }]));
}

function checkRules(
  survey: ClaudeSurvey,
  rules: PermissionRule[],
  outcomes: ReturnType<typeof outcomesOf>,
  isUnknownTool: ((name: string) => boolean) | undefined,
  mcpTools: Map<string, string[]>,
): Finding[] {
  return rules.flatMap((rule): Finding[] => {
    const { behaviour, text, file, line } = rule;
    const say = (code: Finding['code'], message: string, evidence: string, fix: string) => [
      { code, file, line, subject: text, message, evidence, fix },
    ];
    const { call, outcome } = outcomes.get(rule) ?? {};
    const tool = toolIn(text);
    if (call && behaviour === 'deny' && outcome === 'not-approved')
      return say(
        'rule-ineffective',
        `The deny rule ${text} doesn't stop what it names.`,
        `${describe(call)} got past every deny rule, as far as the approval.`,
        adviceOn(text),
      ).map((finding) => ({
        ...finding,
        severity: 'error',
        edits: rewriteRule(rule, text.replace(/^(Write|MultiEdit|NotebookEdit)\(/, 'Edit('), survey),
      }));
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
    if (behaviour === 'allow' && /^[A-Z]/.test(tool) && isUnknownTool?.(tool))
      return say(
        'rule-ineffective',
        `The allow rule ${text} names no tool.`,
        `Asked, Claude Code knows no tool ${tool}.`,
        'Name a tool that this release has, or remove it.',
      );
    const offered = [...mcpTools].find(([prefix]) => tool.startsWith(prefix))?.[1];
    if (!offered || tool.includes('*') || offered.includes(tool)) return [];
    return say(
      'rule-ineffective',
      `The ${behaviour} rule ${text} names no tool of its server.`,
      `The server offers ${offered.slice(0, 8).join(', ')}.`,
      "Correct the tool's name.",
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

function adviceOn(text: string): string {
  const [, tool = '', pattern = ''] = /^(\w+)\((.+)\)$/s.exec(text) ?? [];
  if (writingTools.includes(tool) && tool !== 'Edit')
    return `Write Edit(${pattern}), which covers every tool that changes a file.`;
  if (absolutePath.test(pattern)) return `One leading slash means the project's root. Write ${tool}(/${pattern}).`;
  if (tool === 'Bash' && /[|;&]/.test(pattern))
    return 'Each part of a compound command is matched alone. Deny one of the parts.';
  if (tool === 'Bash' && pattern.includes(':*'))
    return 'Before a closing :*, the text is matched literally. Write the pattern with spaces and * alone.';
  return tool === 'Bash'
    ? 'Check the pattern against the command.'
    : 'Paths follow .gitignore: no braces and no variables. ~/ is the home, and // the root.';
}
