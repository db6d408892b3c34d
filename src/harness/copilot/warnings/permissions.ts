import { type Warning, warning } from '../../../core/codes.js';
import type { Row } from '../../../core/row.js';
import { listSome } from '../../../support/text.js';
import { mapAt, stringsIn } from '../../shared/config/config-file.js';
import { ownArguments } from '../../shared/session/flags.js';
import type { ProgramFile } from '../config/program-files.js';
import { ruleKinds } from './tools.js';

const suggestions = {
  deny: "Pass each rule as a flag, as in --deny-tool='read(.env)'.",
  ask: 'Have a preToolUse hook print {"permissionDecision":"ask"} for those calls.',
};

export const findIgnoredRules = (settings: ProgramFile[]): Warning[] =>
  settings.flatMap(({ file, meant, lineOf }) =>
    Object.entries(suggestions).flatMap(([kind, suggestion]): Warning | [] => {
      const rules = stringsIn(mapAt(meant?.permissions)[kind]);
      if (rules.length === 0) return [];
      return {
        ...warning(
          'setting-skipped',
          `Copilot CLI ignores the ${kind} rules in ${file}: ${listSome(rules)}. ${suggestion}`,
        ),
        ...{ file, line: lineOf(['permissions', kind]), subject: `permissions.${kind}`, suggestion },
      };
    }),
  );

/** A rule's name that is no kind is taken for an MCP server's, so a tool's name matches nothing. */
export const findIdleRules = (row: Row, servers: string[]): Warning[] =>
  rulesIn(ownArguments(row)).flatMap(([flag, rule]): Warning | [] => {
    const name = rule.replace(/\(.*/s, '');
    const kind = Object.entries(ruleKinds).find(([one, tools]) =>
      [one, ...tools.split('|')].includes(name.toLowerCase()),
    )?.[0];
    if (kind === undefined || kind === name || servers.includes(name)) return [];
    const suggestion = kind + rule.slice(name.length);
    return {
      ...warning('rule-ineffective', `${flag}=${rule} never matches: ${name} is no kind of rule. Write ${suggestion}.`),
      ...{ subject: rule, suggestion },
    };
  });

/** Each of the two flags takes several words, and each word several rules with commas between them. */
function rulesIn(args: string[]): [flag: string, rule: string][] {
  const words = args.flatMap((arg) => /^(--[\w-]+)=(.*)/s.exec(arg)?.slice(1) ?? arg);
  return words.flatMap((word, index) => {
    const flag = words.slice(0, index + 1).findLast((one) => one.startsWith('-')) ?? '';
    if (flag === word || !/^--(deny|allow)-tool$/.test(flag)) return [];
    return [...word.matchAll(/[^,\s(]+(\([^)]*\))?/g)].map(([rule]): [string, string] => [flag, rule]);
  });
}
