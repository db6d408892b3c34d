import path from 'node:path';
import { factOf } from '../../../core/fact.js';
import type { Row } from '../../../core/row.js';
import type { Call } from '../../../core/script.js';
import type { Finding, InspectionJob, Trial } from '../../inspector.js';
import { attempt, experiment } from './ask.js';
import { asJson } from './consent.js';
import { type Rule, toolIn } from './declared.js';
import type { Vocabulary } from './vocabulary.js';

export const mostRules = 400;
const writingTools = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];
const absolute = /^\/(etc|home|Users|root|var|usr|opt|private)\//;

/** A call that a rule's author meant it to match. */
export function sampleOf({ text }: Rule): Call | undefined {
  const [, tool = '', pattern] = /^(\w+)\((.+)\)$/s.exec(text) ?? [];
  if (pattern === undefined) return undefined;
  if (tool === 'Bash') {
    const command = pattern
      .replace(/\\([()])/g, '$1')
      .replace(/:\*$/, '')
      .replace(/:\*/g, ' *')
      .replaceAll('*', 'x')
      .trim();
    return command ? { bash: command } : undefined;
  }
  if ((tool !== 'Read' && !writingTools.includes(tool)) || /^!|[[\]?\\]/.test(pattern)) return undefined;
  const file = pattern
    .replace(/\{([^,}]*)[^}]*\}/g, '$1')
    .replace(/\*+/g, 'x')
    .replace(/\/$/, '/x')
    .replace(/^\$\{?HOME\}?\//, '~/');
  const placed = file.startsWith('//')
    ? file.slice(1)
    : file.startsWith('/') && !absolute.test(file)
      ? `.${file}`
      : file;
  return tool === 'Read' ? { read: placed } : { write: placed, text: 'x' };
}

const triable = (rules: Rule[]) =>
  rules
    .filter(({ behaviour }) => behaviour !== 'ask' && rules.some((rule) => rule.behaviour === 'deny'))
    .flatMap((rule) => {
      const call = sampleOf(rule);
      // A deny rule may well carve an exception out of a wider allow rule, so only a plain one is tried against them.
      const isPlain = rule.behaviour === 'deny' || !/\*./.test(rule.text.replace(/\*+\)$/, ''));
      return call && isPlain ? { rule, call } : [];
    })
    .slice(0, mostRules);

/**
 * Makes the call that each rule names, in an empty workspace that has only the deny rules. Two things keep a call from
 * running where a rule fails: a hook has every call wait for an approval that nobody gives, and no rule allows any.
 */
export function tryRules(rules: Rule[], job: InspectionJob): Promise<Trial | undefined> {
  const tried = triable(rules);
  if (tried.length === 0) return Promise.resolve(undefined);
  const asks = JSON.stringify({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'ask',
      permissionDecisionReason: 'Only a trial.',
    },
  });
  const deny = rules.filter(({ behaviour }) => behaviour === 'deny').map(({ text }) => text);
  const files: Row['files'] = { 'workspace/.claude/settings.json': asJson({ permissions: { deny } }) };
  const settings = { hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: `echo '${asks}'` }] }] } };
  return attempt(job, experiment('rules', { files, settings, script: [tried.map(({ call }) => call)], timeout: 120 }));
}

const describe = (call: Call): string =>
  'bash' in call
    ? `Bash with "${call.bash}"`
    : 'read' in call
      ? `Read of ${path.posix.normalize(call.read)}`
      : `Write to ${path.posix.normalize('write' in call ? call.write : '')}`;

/** What became of the call that each rule names. */
export const outcomesOf = (rules: Rule[], trial: Trial | undefined): Map<Rule, { call: Call; outcome: unknown }> =>
  new Map(
    triable(rules).map(({ rule, call }, index) => [
      rule,
      { call, outcome: trial && factOf(trial.observation.facts, `step.${index + 1}`) },
    ]),
  );

export function checkRules(
  rules: Rule[],
  outcomes: ReturnType<typeof outcomesOf>,
  { isUnknownTool }: Vocabulary,
  mcpTools: Map<string, string[]>,
): Finding[] {
  return rules.flatMap((rule): Finding[] => {
    const { behaviour, text, file, line } = rule;
    const say = (code: string, message: string, evidence: string, fix: string) => [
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
const isCovered = (allow: Rule, rules: Rule[]): boolean =>
  !allow.text.includes('*') ||
  rules.every(
    ({ behaviour, text }) =>
      behaviour !== 'deny' ||
      text.includes('*') ||
      JSON.stringify(sampleOf({ ...allow, text })) !== JSON.stringify(sampleOf(allow)),
  );

function adviceOn(text: string): string {
  const [, tool = '', pattern = ''] = /^(\w+)\((.+)\)$/s.exec(text) ?? [];
  if (writingTools.includes(tool) && tool !== 'Edit')
    return `Write Edit(${pattern}), which covers every tool that changes a file.`;
  if (absolute.test(pattern)) return `One leading slash means the project's root. Write ${tool}(/${pattern}).`;
  if (tool === 'Bash' && /[|;&]/.test(pattern))
    return 'Each part of a compound command is matched alone. Deny one of the parts.';
  if (tool === 'Bash' && pattern.includes(':*'))
    return 'Before a closing :*, the text is matched literally. Write the pattern with spaces and * alone.';
  return tool === 'Bash'
    ? 'Check the pattern against the command.'
    : 'Paths follow .gitignore: no braces and no variables. ~/ is the home, and // the root.';
}
