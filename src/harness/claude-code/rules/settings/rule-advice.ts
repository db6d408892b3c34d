import type { Edit } from '../../../../core/edit.js';
import { unique } from '../../../../support/json.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import { type PermissionRule, toolIn } from '../../config/declared.js';
import { absolutePath, writingTools } from '../../config/sample-calls.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { onlySlipOf } from '../rule.js';
import type { Advice } from './entry-advice.js';
import { withMeantPaths } from './meant-paths.js';

/** What to write in place of a permission rule. */
export interface RuleRewrite {
  texts: string[];
  /** Sentences on what is wrong with the rule as it is. */
  why: string[];
  /** Whether the rule can have meant nothing else. */
  isSure: boolean;
}

/** The tools whose misspellings the advice corrects. */
const commonTools = 'Bash Read Edit Write Glob Grep WebFetch WebSearch Agent Skill NotebookEdit'.split(' ');

/** The ways to mend one of the subject's rules, the closest first. */
export function mendsOf(rule: PermissionRule, survey: ClaudeSurvey): RuleRewrite[] {
  const meant = withMeantPaths(rule, survey);
  if (!meant) return rewritesOf(rule.text, survey.topFolders);
  const each = meant.texts.map(
    (text) => rewritesOf(text, survey.topFolders)[0] ?? { texts: [text], why: [], isSure: true },
  );
  const texts = each.flatMap((one) => one.texts);
  const why = unique([meant.why, ...each.flatMap((one) => one.why)]);
  return [{ texts, why, isSure: texts.length === 1 && each.every((one) => one.isSure) }];
}

/** Like `mendsOf`, from the rule's text alone. */
export function rewritesOf(text: string, topFolders: string[]): RuleRewrite[] {
  const why: string[] = [];
  let isSure = true;
  let current = text;
  const step = (next: string, reason: string, isCertain = true) => {
    if (next === current) return;
    current = next;
    why.push(reason);
    isSure &&= isCertain;
  };

  const tail = /^[^(]+\(.*\)([^)]+)$/s.exec(text)?.[1] ?? '';
  if (/^(:?\*| \*)$/.test(tail))
    step(
      `${text.slice(0, -tail.length - 1)}${tail})`,
      `A rule must end at its ")", so the ${tail.trim()} belongs inside.`,
      tail !== '*',
    );
  step(current.replace(/^\w+\([^()]+$/, '$&)'), 'It lacks its ")".');
  step(current.trim().replace(/^(\w+) +\(/, '$1('), 'No space may stand around the name of its tool.');
  step(current.replace(/^(Bash|Read|Edit|Write):\s*([^()]+)$/, '$1($2)'), 'The pattern belongs in parentheses.');
  const meant = onlySlipOf(toolIn(current), commonTools);
  if (meant) step(current.replace(toolIn(current), meant), `The tool is spelt ${meant}.`);
  if (/^[a-z.][^(]*[ :][^(]*$/.test(current) && !current.startsWith('mcp__'))
    step(`Bash(${current.replace(/(?<!\*)$/, ' *')})`, 'A rule starts with the name of a tool.', false);

  const [, tool = '', pattern = ''] = /^(\w+)\((.+)\)$/s.exec(current) ?? [];
  const isOnPath = [...writingTools, 'Read', 'Glob', 'LS'].includes(tool);
  if (isOnPath) {
    step(asEditRule(current), 'Only Edit(…) is matched against a changed path, for every tool.');
    step(asReadRule(current), 'Only Read(…) is matched against a path that is read, for every tool.');
    if (absolutePath.test(pattern) && !topFolders.includes(pattern.split('/')[1] ?? ''))
      step(current.replace('(/', '(//'), "One leading slash means the project's root.");
    step(
      current.replace(/\(\$\{?HOME\}?\//, '(~/').replace(/\(\$\{?CLAUDE_PROJECT_DIR\}?\//, '(/'),
      'A path takes no variables.',
    );
  }
  if (tool === 'WebFetch') {
    const [, host, rest = ''] = /^(?:https?:\/\/)?([\w*-]+(?:\.[\w-]+)+)(\/.*)?$/.exec(pattern) ?? [];
    if (host) step(`WebFetch(domain:${host})`, 'It takes a domain, and no address.', /^[/*]*$/.test(rest));
  }
  if (tool === 'Bash' && /\*./.test(pattern) && pattern.includes(':*'))
    step(
      current.replace(/\*:\*/g, '*').replace(/ ?:\*/g, ' *'),
      'A :* is a wildcard only at the end, and makes every other * literal.',
      !/\S\*:\*|:\*\S/.test(pattern),
    );
  if (tool === 'Bash')
    step(current.replace(/ ?(\|\|?|&&) ?/g, ' $1 '), 'A command is matched with spaces around its operators.', false);

  // After another wildcard, a closing ` *` no longer matches the command without arguments.
  const needsBare = tool === 'Bash' && pattern.endsWith(':*') && /\*.*\S \*\)$/.test(current);
  const texts = isOnPath ? withoutBraces(current) : [...(needsBare ? [current.replace(/ \*\)$/, ')')] : []), current];
  if (isOnPath && texts.length > 1) why.push('A path takes no braces.');
  const closest = why.length > 0 ? [{ texts, why, isSure: isSure && texts.length === 1 }] : [];
  return [...closest, ...(tool === 'Bash' ? [...asRuleOnOnePart(current), ...asPathRule(current)] : [])];
}

function withoutBraces(text: string): string[] {
  const [whole, choices = ''] = /\{([^{}]*,[^{}]*)\}/.exec(text) ?? [];
  if (!whole) return [text];
  const texts = choices.split(',').map((choice) => text.replace(whole, () => choice));
  return text.split('{').length > 4 ? texts : texts.flatMap(withoutBraces);
}

/** A rule for the last part of a compound command that names a program. */
function asRuleOnOnePart(text: string): RuleRewrite[] {
  const parts = text.slice('Bash('.length, -1).split(/\|\|?|&&|;/);
  const last =
    parts.length > 1 ? parts.findLast((part) => /^[\s*]*\w/.test(part))?.replace(/^[\s*]+|\s+$/g, '') : undefined;
  const why = [
    'The parts of a compound command are matched one by one, so a rule can only stop a part wherever it is used.',
  ];
  return last ? [{ texts: [`Bash(${last})`], why, isSure: false }] : [];
}

/** A rule for the file that a command's output is sent to. */
function asPathRule(text: string): RuleRewrite[] {
  const target = /^Bash\([^>]*>>? ?([\w./*~-]*\w[\w./*-]*)\)$/.exec(text)?.[1];
  const why = ["A redirection isn't matched as a part of the command, but as a change of its file."];
  return target ? [{ texts: [`Edit(${target.replace(/^\//, '//')})`], why, isSure: false }] : [];
}

/** The advice for a rule that has no effect. A deny or ask rule is then a lost guard, which is an error. */
export function ruleAdvice(rule: PermissionRule, rewrite: RuleRewrite | undefined, survey: ClaudeSurvey): Advice {
  // A bare name that is close to no tool's, such as that of a tool which is gone, leaves nothing unguarded.
  const isGuard = rule.behaviour !== 'allow' && (rewrite !== undefined || !/^\w+$/.test(rule.text));
  const edits = rewrite?.isSure ? replaceRule(rule, rewrite.texts.join(), survey) : undefined;
  return {
    ...(isGuard && { severity: 'error' }),
    ...(rewrite && { fix: `${rewrite.why.join(' ')} Write ${rewrite.texts.join(' and ')}.` }),
    ...(edits && { edits }),
  };
}

/** Mending an allow rule would allow more, so it gets no edit. Of several rules with one mend, the first gets it. */
function replaceRule(rule: PermissionRule, text: string, survey: ClaudeSurvey): Edit[] | undefined {
  const { file, behaviour } = rule;
  const list = valueAt(survey.settings.find((source) => source.file === file)?.value, ['permissions', behaviour]);
  if (behaviour === 'allow' || !Array.isArray(list) || list.includes(text)) return undefined;
  const index = list.findIndex((other) => mendsOf({ ...rule, text: String(other) }, survey)[0]?.texts.join() === text);
  return list[index] === rule.text
    ? [{ file, kind: 'set', path: ['permissions', behaviour, index], value: text }]
    : undefined;
}

/** A rule that never matches does no harm beside one that does what it was meant to. */
export function isCoveredByAnotherRule(rule: PermissionRule, rules: PermissionRule[]): boolean {
  const meant = asReadRule(asEditRule(rule.text));
  const covering = [meant, toolIn(meant)];
  return (
    meant !== rule.text && rules.some(({ behaviour, text }) => behaviour === rule.behaviour && covering.includes(text))
  );
}

const asEditRule = (text: string): string => text.replace(/^(Write|MultiEdit|NotebookEdit)\b/, 'Edit');
const asReadRule = (text: string): string => text.replace(/^(Glob|LS)\b/, 'Read');

/** The start of a finding on a permission rule. */
export const findingOnRule = ({ file, line, text }: PermissionRule) =>
  ({ code: 'rule-ineffective', file, line, subject: text }) as const;
