import { unique } from '../../../support/json.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import { type PrefixRule, prefixRulesIn } from './prefix-rules.js';

const mostCalls = 200;

/** Codex looks into what a shell is given, and can't take apart a command that starts with a keyword. */
const shellWord = /^(\w*sh|time|if|for|while|until|case|select|function|coproc|export|unset|local|declare|readonly)$/;

/** The forbidding rules that name a plain command, which no wider rule forbids too. */
export function findTriableRules(ruleFiles: ConfigFile[]): PrefixRule[] {
  const rules = ruleFiles
    .flatMap(({ file, text }) => prefixRulesIn(text, file))
    .filter(({ decision }) => decision === 'forbidden');
  const isPlain = ({ prefix: [program = '', ...rest] }: PrefixRule) =>
    /^\w[\w.-]*$/.test(program) && !shellWord.test(program) && rest.every((word) => /^[\w@+=:,./-]+$/.test(word));
  const hasWider = ({ prefix }: PrefixRule) =>
    rules.some((other) => other.prefix.length < prefix.length && other.prefix.every((word, at) => word === prefix[at]));
  return rules.filter((rule) => isPlain(rule) && !hasWider(rule)).slice(0, mostCalls);
}

/** A safety net: if a forbidding rule fails, these rules make the call wait for an approval that nobody gives. */
export const askingRules = (rules: PrefixRule[]): string =>
  unique(rules.map(({ prefix }) => `prefix_rule(pattern=["${prefix[0]}"], decision="prompt")\n`)).join('');
