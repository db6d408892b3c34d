import type { AllowedCommand, Setting } from '../../../core/guard.js';

/** What a rule for Bash matches, with `*` for any text. Undefined for another tool's rule. */
export function patternOf(rule: string): string | undefined {
  const match = /^Bash(?:\((.*)\))?$/s.exec(rule.trim());
  if (!match) return undefined;
  return (match[1] || '*').replace(/\\([()])/g, '$1').replace(/:\*$/, ' *');
}

/** A rule with a wildcard before its last word has no prefix that says what it allows. */
export function toAllowedCommand(rule: Setting): AllowedCommand[] {
  const pattern = patternOf(rule.text);
  if (pattern === undefined) return [];
  const start = pattern.replace(/\*+$/, '');
  if (start.includes('*')) return [];
  return [{ ...rule, prefix: start.split(/\s+/).filter(Boolean), isOpenEnded: start !== pattern }];
}
