import { factOf } from '../../../../core/fact.js';
import type { Row } from '../../../../core/row.js';
import type { Call } from '../../../../core/script.js';
import type { Trials } from '../../../inspector.js';
import { asJson } from '../../../shared/config/saved-json.js';
import { type PermissionRule, toolIn } from '../../config/declared.js';
import { mostRules, sampleOf } from '../../config/sample-calls.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { commandHook, experiment } from '../../inspect/experiment.js';
import { withMeantPaths } from './meant-paths.js';
import { mendsOf, type RuleRewrite } from './rule-advice.js';

// One session makes the call that each permission rule names, under the deny rules. Later sessions try the rewrites of
// each rule that let its call through.

export interface TriedRule {
  rule: PermissionRule;
  call: Call;
}

/** The rules that can be tried, each with the call that it names. Deny rules come first. */
export function triableRules(survey: ClaudeSurvey): TriedRule[] {
  const having = (wanted: string) => survey.permissionRules.filter(({ behaviour }) => behaviour === wanted);
  const denying = having('deny');
  // A deny rule may well carve an exception out of a wider allow rule, so only a plain one is tried against them.
  const plain = having('allow').filter(({ text }) => denying.length > 0 && !/\*./.test(text.replace(/\*+\)$/, '')));
  return [...denying, ...doubtedAsks(survey), ...plain].flatMap((rule) => {
    const [text = rule.text] = (rule.behaviour !== 'allow' && withMeantPaths(rule, survey)?.texts) || [];
    const call = literalGlob(rule) ?? taskFamily(rule) ?? sampleOf({ text }, survey.topFolders);
    return call ? { rule, call } : [];
  });
}

/** An ask rule is matched as a deny rule is, so one whose path is in doubt is tried as a deny rule. */
function doubtedAsks(survey: ClaudeSurvey): PermissionRule[] {
  const asking = survey.permissionRules.filter(({ behaviour }) => behaviour === 'ask');
  return asking.filter((rule) => {
    const meant = /^(Read|Edit)\(/.test(rule.text) && withMeantPaths(rule, survey)?.texts;
    const bare = (text: string) => text.replace(/\((\.?\/|\*\*\/)/, '(');
    return meant && !asking.some(({ text }) => text === toolIn(rule.text) || meant.map(bare).includes(bare(text)));
  });
}

/** In `Bash(rm -rf /*:*)` the first star is the shell's, and the rule names just that command. */
function literalGlob({ text }: PermissionRule): Call | undefined {
  const command = /^Bash\(((?:sudo )?(?:rm|chmod|chown) [^*]*[ /.]\*):\*\)$/.exec(text)?.[1];
  return command ? { bash: command } : undefined;
}

/** In `Bash(npm run db:* --force)` the colon is part of the tasks' names. */
function taskFamily({ text }: PermissionRule): Call | undefined {
  const runner =
    /\b(run|yarn|pnpm|bun|rake|rails|task|mise|just|make|artisan|console|composer|gradlew?|mvnw?|nx|turbo|gulp)\b/;
  const [, command = '', start = ''] = /^Bash\((([^*]* [\w:-]+):\*.+)\)$/.exec(text) ?? [];
  return runner.test(start) && !command.endsWith(':*') ? { bash: command.replaceAll('*', 'x') } : undefined;
}

/**
 * Makes the calls in an empty workspace that has only the deny rules. Two things keep a call from running where a rule
 * fails: a hook has every call wait for an approval that nobody gives, and no rule allows any.
 */
function callRow(id: string, deny: string[], calls: Call[]): Row {
  const answer = { hookEventName: 'PreToolUse', permissionDecision: 'ask', permissionDecisionReason: 'Only a trial.' };
  const asks = JSON.stringify({ hookSpecificOutput: answer });
  const files: Row['files'] = { 'workspace/.claude/settings.json': asJson({ permissions: { deny } }) };
  const settings = { hooks: { PreToolUse: [{ hooks: [commandHook(`echo '${asks}'`)] }] } };
  return experiment(id, { files, settings, script: [calls], timeout: 120 });
}

export function callRows(survey: ClaudeSurvey, done: Trials): Row[] {
  const calls = triableRules(survey)
    .slice(0, mostRules)
    .map(({ call }) => call);
  if (calls.length === 0) return [];
  const denying = survey.permissionRules.filter(({ behaviour }) => behaviour === 'deny');
  const deny = [...denying, ...doubtedAsks(survey)].map(({ text }) => text);
  return [callRow('rules', deny, calls), ...tryRewrites(survey, done).rows];
}

export type RuleOutcomes = Map<PermissionRule, { call: Call; outcome: unknown }>;

/** What became of the call that each rule names. */
export function outcomesOf(survey: ClaudeSurvey, trials: Trials): RuleOutcomes {
  const facts = trials.get('rules')?.observation.facts ?? {};
  const tried = triableRules(survey).slice(0, mostRules);
  return new Map(tried.map(({ rule, call }, index) => [rule, { call, outcome: factOf(facts, `step.${index + 1}`) }]));
}

/** For each deny rule that let its call through, the first rewrite that stopped the call. Each round is one row. */
export function tryRewrites(
  survey: ClaudeSurvey,
  done: Trials,
): { rows: Row[]; working: Map<PermissionRule, RuleRewrite> } {
  const failed = [...outcomesOf(survey, done)]
    .filter(([{ behaviour }, { outcome }]) => behaviour !== 'allow' && outcome === 'not-approved')
    .map(([rule, { call }]) => ({ rule, call, rewrites: mendsOf(rule, survey) }));
  const rows: Row[] = [];
  const working = new Map<PermissionRule, RuleRewrite>();
  for (let round = 0; ; round += 1) {
    const open = failed.flatMap(({ rule, call, rewrites }) => {
      const rewrite = rewrites[round];
      return rewrite && !working.has(rule) ? { rule, call, rewrite } : [];
    });
    if (open.length === 0) return { rows, working };
    const deny = open.flatMap(({ rewrite }) => rewrite.texts);
    const calls = open.map(({ call }) => call);
    const row = callRow(`rules rewritten ${round + 1}`, deny, calls);
    rows.push(row);
    const facts = done.get(row.id)?.observation.facts;
    if (!facts) return { rows, working };
    for (const [index, { rule, rewrite }] of open.entries())
      if (factOf(facts, `step.${index + 1}`) === 'denied-by-rule') working.set(rule, rewrite);
  }
}
