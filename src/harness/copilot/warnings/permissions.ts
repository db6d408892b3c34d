import { type Warning, warning } from '../../../core/codes.js';
import type { Row } from '../../../core/row.js';
import { mapAt, stringsIn } from '../../../support/json.js';
import { listSome } from '../../../support/text.js';
import { ruleKinds } from '../config/names.js';
import type { ProgramFile } from '../config/program-files.js';
import { toolFlagValues } from '../routes/settings.js';

const suggestions = {
  deny: "Pass each rule as a flag, as in --deny-tool='read(.env)'.",
  ask: 'Have a preToolUse hook print {"permissionDecision":"ask"} for those calls.',
};

export const findIgnoredRules = (settings: ProgramFile[]): Warning[] =>
  settings.flatMap(({ file, meant, lineOf }) =>
    Object.entries(suggestions).flatMap(([kind, suggestion]): Warning | [] => {
      const rules = stringsIn(mapAt(meant?.permissions)[kind]);
      if (rules.length === 0) return [];
      const message = `Copilot CLI ignores the ${kind} rules in ${file}: ${listSome(rules)}. ${suggestion}`;
      const line = lineOf(['permissions', kind]);
      return { ...warning('setting-skipped', message), file, line, subject: `permissions.${kind}`, suggestion };
    }),
  );

/** A rule must name a kind, such as `shell`. Copilot takes any other name for a server's, so `bash` matches nothing. */
export const findIdleRules = (row: Row, servers: string[]): Warning[] =>
  rulesIn(row).flatMap(([flag, rule]): Warning | [] => {
    const name = rule.replace(/\(.*/s, '');
    const kind = Object.entries(ruleKinds).find(([one, tools]) =>
      [one, ...tools.split('|')].includes(name.toLowerCase()),
    )?.[0];
    if (kind === undefined || kind === name || servers.includes(name)) return [];
    const suggestion = kind + rule.slice(name.length);
    const message = `--${flag}=${rule} never matches: ${name} is no kind of rule. Write ${suggestion}.`;
    return { ...warning('rule-ineffective', message), subject: rule, suggestion };
  });

const rulesIn = (row: Row): [flag: string, rule: string][] =>
  toolFlagValues(row).flatMap(({ flag, value }) =>
    [...value.matchAll(/[^,\s(]+(\([^)]*\))?/g)].map(([rule]): [string, string] => [flag, rule]),
  );
