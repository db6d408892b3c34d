import type { Edit } from '../../../../core/edit.js';
import { unique } from '../../../../support/json.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import { type PermissionRule, toolIn } from '../../config/declared.js';
import { absolutePath, writingTools } from '../../config/sample-calls.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { type Advice, onlySlipOf } from './entry-advice.js';
import { withMeantPaths } from './meant-paths.js';

/** What to write in place of a permission rule. */
export interface Rewrite {
  texts: string[];
  /** Sentences on what is wrong with the rule as it is. */
  why: string[];
  /** Whether the rule can have meant nothing else. */
  isSure: boolean;
}

/** Only for the advice. */
const commonTools = [
  'Bash',
  'Read',
  'Edit',
  'Write',
  'Glob',
  'Grep',
  'WebFetch',
  'WebSearch',
  'Agent',
  'Skill',
  'NotebookEdit',
];

/** The ways to mend one of the subject's rules, the closest first. */
export function mendsOf(rule: PermissionRule, survey: ClaudeSurvey): Rewrite[] {
  const meant = withMeantPaths(rule, survey);
  if (!meant) return rewritesOf(rule.text, survey.topFolders);
  const each = meant.texts.map(
    (text) => rewritesOf(text, survey.topFolders)[0] ?? { texts: [text], why: [], isSure: true },
  );
  const texts = each.flatMap((one) => one.texts);
  const why = unique([meant.why, ...each.flatMap((one) => one.why)]);
  return [{ texts, why, isSure: texts.length === 1 && each.every((one) => one.isSure) }];
}

/** The same, as far as the rule's text alone shows them. */
export function rewritesOf(text: string, topFolders: string[]): Rewrite[] {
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
    step(
      current.replace(/^(Write|MultiEdit|NotebookEdit)\(/, 'Edit('),
      'Only Edit(…) is matched against a changed path, for every tool.',
    );
    step(
      current.replace(/^(Glob|LS)\(/, 'Read('),
      'Only Read(…) is matched against a path that is read, for every tool.',
    );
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
  return [...closest, ...(tool === 'Bash' ? [...onePart(current), ...asPathRule(current)] : [])];
}

function withoutBraces(text: string): string[] {
  const [whole, choices = ''] = /\{([^{}]*,[^{}]*)\}/.exec(text) ?? [];
  if (!whole) return [text];
  const texts = choices.split(',').map((choice) => text.replace(whole, () => choice));
  return text.split('{').length > 4 ? texts : texts.flatMap(withoutBraces);
}

/** A rule for the last part of a compound command that names a program. */
function onePart(text: string): Rewrite[] {
  const parts = text.slice('Bash('.length, -1).split(/\|\|?|&&|;/);
  const last =
    parts.length > 1 ? parts.findLast((part) => /^[\s*]*\w/.test(part))?.replace(/^[\s*]+|\s+$/g, '') : undefined;
  const why = [
    'The parts of a compound command are matched one by one, so a rule can only stop a part wherever it is used.',
  ];
  return last ? [{ texts: [`Bash(${last})`], why, isSure: false }] : [];
}

/** A rule for the file that a command's output is sent to. */
function asPathRule(text: string): Rewrite[] {
  const target = /^Bash\([^>]*>>? ?([\w./*~-]*\w[\w./*-]*)\)$/.exec(text)?.[1];
  const why = ["A redirection isn't matched as a part of the command, but as a change of its file."];
  return target ? [{ texts: [`Edit(${target.replace(/^\//, '//')})`], why, isSure: false }] : [];
}

/** A rule that was to stop a call, or to have it approved first, is a lost guard. */
export function ruleAdvice(rule: PermissionRule, rewrite: Rewrite | undefined, survey: ClaudeSurvey): Advice {
  // A bare name that is close to no tool's, such as that of a tool which is gone, leaves nothing unguarded.
  const isGuard = rule.behaviour !== 'allow' && (rewrite !== undefined || !/^\w+$/.test(rule.text));
  const edits = rewrite?.isSure ? replaceRule(rule, rewrite.texts.join(), survey) : undefined;
  return {
    ...(isGuard && { severity: 'error' }),
    ...(rewrite && { fix: `${rewrite.why.join(' ')} Write ${rewrite.texts.join(' and ')}.` }),
    ...(edits && { edits }),
  };
}

/** An allow rule gets no edit, since one that starts to match allows more. Of several with one mend, the first gets it. */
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
export function hasTwin(rule: PermissionRule, rules: PermissionRule[]): boolean {
  const twin = rule.text.replace(/^(Write|MultiEdit|NotebookEdit)\b/, 'Edit').replace(/^(Glob|LS)\b/, 'Read');
  return (
    twin !== rule.text &&
    rules.some(({ behaviour, text }) => behaviour === rule.behaviour && (text === twin || text === toolIn(twin)))
  );
}
