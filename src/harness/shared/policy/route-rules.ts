import path from 'node:path';
import type { AllowedCommand, Setting } from '../../../core/guard.js';
import type { Evidence } from '../../../facts/session.js';
import { matching } from '../../../support/path-pattern.js';
import { fitsWildcard } from '../../../support/text.js';
import { userHome } from '../session/folders.js';
import type { StartedProgram } from './route-causes.js';

// Permission rules in the form of .claude/settings.json, which several harnesses have to explain.
// These matchers only name the rule behind a result that was observed. They take the plain cases, and miss the rest.

export function splitRule(text: string): { tool: string; specifier: string } {
  const [, tool = '', specifier = ''] = /^(\w+)(?:\((.*)\))?$/s.exec(text.trim()) ?? [];
  return { tool, specifier: specifier === '*' ? '' : specifier.replace(/\\([()])/g, '$1') };
}

/** What a rule for Bash matches, with `*` for any text. */
export function commandPatternOf({ text }: Pick<Setting, 'text'>): string | undefined {
  const { tool, specifier } = splitRule(text);
  return tool === 'Bash' ? (specifier || '*').replace(/:\*$/, ' *') : undefined;
}

/** Gives the command prefix that a rule allows. A rule with a wildcard before its end has none. */
export function toAllowedCommand(rule: Setting): AllowedCommand[] {
  const pattern = commandPatternOf(rule);
  const start = pattern?.replace(/\*+$/, '');
  if (start === undefined || start.includes('*')) return [];
  return [{ ...rule, prefix: start.split(/\s+/).filter(Boolean), isOpenEnded: start !== pattern }];
}

export const fitsCommand = (pattern: string, command: string): boolean =>
  fitsWildcard(pattern, command) || (pattern.endsWith(' *') && pattern.slice(0, -2) === command);

/** Claude Code looks past `timeout`. For a rule that restricts, it also looks past `env` and a program's folder. */
export function matchesProgram(rule: Setting, { text }: StartedProgram, restricts: boolean): boolean {
  const pattern = commandPatternOf(rule);
  const bare = text.replace(/^timeout \d+ /, '');
  const spellings = [text, bare, ...(restricts ? [bare.replace(/^env |^\/\S*\//, '')] : [])];
  return pattern !== undefined && spellings.some((spelling) => fitsCommand(pattern, spelling));
}

/** An entry of `excludedCommands` is written as what stands inside a rule for Bash. */
export const excludes = (entry: Setting, program: StartedProgram): boolean =>
  matchesProgram({ ...entry, text: `Bash(${entry.text})` }, program, false);

export const namesWholeTool = ({ text }: Setting, tools: string[]): boolean => {
  const { tool, specifier } = splitRule(text);
  return tools.includes(tool) && specifier === '';
};

/** Whether a rule of this tool has a pattern, in the manner of .gitignore, that covers a file of the session's cell. */
export function matchesFile(rule: Setting, tool: 'Read' | 'Edit', file: string, evidence: Evidence): boolean {
  const { tool: named, specifier } = splitRule(rule.text);
  if (named !== tool || specifier === '') return false;
  const [, opening = '', glob = ''] = /^(\/\/|~\/|\.?\/|)(.*?)\/?$/s.exec(specifier) ?? [];
  const relative = path.relative(baseOf(opening, rule, evidence), file);
  if (relative.startsWith('../') || glob === '') return false;
  const isAnchored = glob.includes('/') || !['', './'].includes(opening);
  return [glob, `${glob}/**`].some((one) => matching(isAnchored ? one : `**/${one}`)(relative));
}

function baseOf(opening: string, { source }: Setting, { root, row }: Evidence): string {
  if (opening === '//') return '/';
  if (opening === '~/') return userHome(row, root);
  return path.join(root, opening === '/' && source.startsWith('home/') ? path.dirname(source) : row.cwd);
}
