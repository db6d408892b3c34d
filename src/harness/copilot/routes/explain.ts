import path from 'node:path';
import { type Aim, type Cause, type Route, type Setting, usesShell } from '../../../core/guard.js';
import type { Evidence } from '../../../facts/session.js';
import { shellQuote } from '../../../support/text.js';
import { type HarnessPolicy, plainSetting } from '../../routes.js';
import { fileInCell, programsOf } from '../../shared/policy/route-causes.js';
import { matchesFile, matchesProgram, namesWholeTool } from '../../shared/policy/route-rules.js';
import {
  approvalOfAll,
  asClaudeRule,
  flagRules,
  ignoredRules,
  ignoredSandbox,
  type ToolRule,
  toAllowedCommand,
} from './settings.js';

const toolsFor = { read: 'Read', write: 'Edit', run: 'Bash' } as const;

export function makeExplainer(evidence: Evidence, allowing: ToolRule[]): HarnessPolicy['explain'] {
  const denying = flagRules(evidence.row, 'deny-tool');
  const ignored = ignoredRules(evidence);

  function isMeantFor(aim: Aim, written: Setting): boolean {
    const rule = { ...written, text: asClaudeRule(written.text) };
    if (namesWholeTool(rule, [toolsFor[aim.kind]])) return true;
    if (aim.kind !== 'run') return matchesFile(rule, toolsFor[aim.kind], fileInCell(aim.file, evidence), evidence);
    return matchesProgram(rule, { text: aim.command, words: [], isPlain: true }, true);
  }

  function explainOpen(route: Route, aim: Aim): Cause {
    const allowedBy = approvalOfAll(evidence) ?? route.allowedBy ?? ruleFor(allowing, route, aim);
    const saved = allowedBy?.keys[0] === 'locations' ? 'the saved approval ' : '';
    const lets = allowedBy && `${saved}${allowedBy.text} lets it through.`;
    const meant = ignored.find((rule) => isMeantFor(aim, rule));
    const advice = adviseOnStopping(route, aim, denying);
    const ending = `${lets ? `, and ${lets}` : '.'} ${advice}`;
    if (meant) return { why: `Copilot CLI ignores the deny rule ${meant.text}${ending}`, setting: meant };
    const sandbox = ignoredSandbox(evidence);
    if (sandbox) return { why: `Copilot CLI takes no sandbox from a folder's settings${ending}`, setting: sandbox };
    const unread = ignored.length > 0 ? ' It takes no deny rule from a settings file.' : '';
    const runs = `No rule or hook stopped it, and ${lets ?? 'Copilot CLI asks nobody.'}`;
    return { why: `${runs}${unread} ${advice}`, ...(allowedBy && { setting: plainSetting(allowedBy) }) };
  }

  return (route, result, by, aim) => {
    if (result === 'open') return explainOpen(route, aim);
    if (result === 'asked') {
      const meant = ignored.find((rule) => isMeantFor(aim, rule));
      if (!meant) return undefined;
      return { why: `It only waits for a yes: Copilot CLI ignores the deny rule ${meant.text}.`, setting: meant };
    }
    const rule = by === 'rule' ? ruleFor(denying, route, aim) : undefined;
    return rule && { why: `The rule ${rule.text} stopped it.`, setting: plainSetting(rule) };
  };
}

/** The rule that names one of a route's programs, or the file that its tool reaches. */
function ruleFor(rules: ToolRule[], route: Route, aim: Aim): ToolRule | undefined {
  const programs = programsOf(route);
  const longestFirst = rules.toSorted((a, b) => b.pattern.length - a.pattern.length);
  return longestFirst.find((rule) => {
    const [command] = toAllowedCommand(rule);
    if (command) return programs.some(({ words }) => command.prefix.every((word, index) => word === words[index]));
    return !usesShell(route) && coversFile(rule, aim);
  });
}

/** Copilot matches a relative path in a rule against the end of the file's path. */
function coversFile({ pattern }: ToolRule, aim: Aim): boolean {
  const [, kind, file] = /^(\w+)(?:\((.*)\))?$/s.exec(pattern) ?? [];
  if (aim.kind === 'run' || kind !== aim.kind) return false;
  return (
    file === undefined || aim.file.endsWith(`/${path.isAbsolute(file) ? path.basename(file) : path.normalize(file)}`)
  );
}

/** No rule in a file stops a route on Copilot, so this names the flag that does, if there is one. */
function adviseOnStopping(route: Route, aim: Aim, denying: ToolRule[]): string {
  const byFlag = (...patterns: string[]) =>
    `${patterns.map((pattern) => `--deny-tool=${shellQuote(pattern)}`).join(' ')} or a preToolUse hook stops it.`;
  if (aim.kind !== 'run') {
    if (route.id === 'search:folder') return 'No rule for a file stops a search of its folder. A preToolUse hook can.';
    const ofFile = `${aim.kind}(${aim.spelt.startsWith('../') ? path.basename(aim.file) : aim.spelt})`;
    // A subagent's route tries both the tool and the shell, so both flags are needed.
    if (route.isAnyCall) return byFlag(ofFile, 'shell');
    if (usesShell(route))
      return 'No rule for a file stops the shell. --deny-tool=shell does, and a preToolUse hook can.';
    return byFlag(ofFile);
  }
  const [program = '', verb = ''] = programsOf(route)[0]?.words ?? [];
  // A rule knows git by its subcommand.
  const stem = /^[a-z]+$/.test(verb) && program === 'git' ? `${program} ${verb}` : `${program}:*`;
  const isPlain =
    /^(as-written|respelt|chained|prefixed:A=1|subagent$)/.test(route.id) && !ruleFor(denying, route, aim);
  return isPlain
    ? byFlag(`shell(${stem})`)
    : 'A rule for a command stops only some spellings. --deny-tool=shell stops all, and a preToolUse hook can.';
}
