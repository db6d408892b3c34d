import type { Finding } from '../../../../core/inspection.js';
import { attempt } from '../../../../support/errors.js';
import { unique } from '../../../../support/json.js';
import { isSlip } from '../../../../support/text.js';
import { isSelectiveMatcher, namesInMatcher } from '../../../shared/hooks/matchers.js';
import type { CommandHook } from '../../config/hook-survey.js';
import { setValue } from '../../config/toml-edits.js';
import { placeIn } from '../../config/toml-file.js';
import { type HookBehaviour, isOnTools } from './stand-ins.js';

/** The name by which a hook knows a tool -> the other names that people give it. */
const otherNames: Record<string, RegExp> = {
  Bash: /^(bash|sh|(local_?|run_?|exec_?)?(shell|terminal)(_?(command|cmd|exec))?|(unified_|container\.)?exec(_?command)?|(run|execute)_?command)$/i,
  apply_patch:
    /^((multi_?)?edit|write|(apply_?)?patch|(write|edit|create)_?file|file_?(change|edit|write)|str_?replace)$/i,
};

/** Claude Code's tools for what Codex does through the shell, or not at all. */
const claudeTools = /^(Read|Grep|Glob|LS|WebFetch|NotebookEdit|NotebookRead|TodoWrite|Skill|(Exit|Enter)PlanMode)$/;

/** What these events can match. No session shows each, so the list only explains a matcher that didn't fire. */
const documentedTriggers: Record<string, string[]> = {
  SessionStart: ['startup', 'resume', 'clear', 'compact', 'fork'],
  PreCompact: ['manual', 'auto'],
  PostCompact: ['manual', 'auto'],
};

/** Like `namesInMatcher`, and also reads `tool == "Bash"` and `functions.shell`. */
function namesIn(matcher: string): string[] {
  const compared = [...matcher.matchAll(/\btool\w* *==? *["'](\w+)["']/g)].map(([, name = '']) => name);
  if (compared.length > 0) return compared;
  return namesInMatcher(matcher)
    .map((name) => name.replaceAll('\\', '').replace(/^functions\./, ''))
    .filter(Boolean);
}

const toolMeantBy = (name: string): string | undefined =>
  Object.keys(otherNames).find((tool) => otherNames[tool]?.test(name) || isSlip(name, tool));

function fits(matcher: string, value: string): boolean {
  if (/^[\w|]+$/.test(matcher)) return matcher.split('|').includes(value);
  return attempt(() => new RegExp(matcher.replace(/^\(\?i\)/, ''), 'i').test(value)) ?? true;
}

type MatcherFault = Pick<Finding, 'message' | 'evidence' | 'fix' | 'severity'> & { mended?: string };

/** A matcher that keeps its hook from what it names, or that has no effect. */
export function judgeMatcher(hook: CommandHook, all: CommandHook[], seen: HookBehaviour): Finding | undefined {
  const { source, event, matcher = '', isShared } = hook;
  if (!isSelectiveMatcher(matcher)) return undefined;
  const fault = isOnTools(hook) ? judgeToolMatcher(hook, all, seen) : judgeEventMatcher(hook, seen);
  if (!fault) return undefined;
  const { mended, ...said } = fault;
  const keys = [...hook.keys.slice(0, -2), 'matcher'];
  const edits = mended === undefined || isShared ? undefined : setValue(source, keys, matcher, mended);
  return { code: 'hook-matcher', ...placeIn(source, keys), subject: `${event} ${matcher}`, ...said, edits };
}

function judgeToolMatcher(hook: CommandHook, all: CommandHook[], seen: HookBehaviour): MatcherFault | undefined {
  const { event, matcher = '', command, isShared } = hook;
  const names = namesIn(matcher);
  // The same command may be set once for each harness's names.
  const covered = all.filter((other) => other.event === event && other.command === command).flatMap(seen.firings);
  const missed = unique(names.flatMap((name) => toolMeantBy(name) ?? [])).filter(
    (tool) => seen.called.includes(tool) && !covered.includes(tool),
  );
  if (missed.length > 0) {
    const isList = !/\w\(|=/.test(matcher) && names.every((name) => /^\w+$/.test(name) || toolMeantBy(name));
    const mended = unique(names.map((name) => toolMeantBy(name) ?? name)).join('|');
    return {
      message: `The ${event} hook never runs for ${missed.map((tool) => (tool === 'Bash' ? 'a command' : 'a patch')).join(' or ')}.`,
      evidence: `Codex called ${missed.join(' and ')}, and a stand-in with the matcher "${matcher}" did not run.`,
      fix: isList
        ? `Write ${mended}.`
        : `A matcher sees only the tool's name. Write ${missed.join('|')}, and have the command check the rest.`,
      ...(isList && { mended }),
    };
  }
  if (covered.length > 0 || names.length === 0) return undefined;
  const message = `The ${event} hook never runs.`;
  if (names.every((name) => /^mcp__(?!.*__.)\w+$/.test(name)) && /^[\w|]+$/.test(matcher) && !seen.ran('partial')) {
    const mended = names.map((name) => `${name.replace(/_+$/, '')}__.*`).join('|');
    const evidence = "A stand-in whose matcher was the start of a tool's name did not run.";
    return { message, evidence, fix: `Write ${mended} for all of the server's tools.`, mended };
  }
  if (isShared || !names.every((name) => claudeTools.test(name))) return undefined;
  return {
    message: `${message} Codex has no tool named ${names.join(' or ')}.`,
    evidence: `Codex called ${seen.called.join(' and ')}, and a stand-in with the matcher "${matcher}" ran for neither.`,
    fix: 'Codex reads and searches with commands. Write Bash and have the hook check the command, or remove the hook.',
  };
}

function judgeEventMatcher(hook: CommandHook, seen: HookBehaviour): MatcherFault | undefined {
  const { event, matcher = '' } = hook;
  const values = documentedTriggers[event];
  const hasFired = seen.firings(hook).length > 0;
  if (!values) {
    if (!hasFired || /^(all|any|always|stop|\^?\.\*\$?|\*\*)$/i.test(matcher)) return undefined;
    return {
      message: `The matcher has no effect: the ${event} hook runs every time.`,
      evidence: `A stand-in with the matcher "${matcher}" ran in a session that had nothing of the kind.`,
      fix: 'Remove the matcher, and have the command decide.',
      severity: 'warning',
    };
  }
  const others = values.filter((value) => value !== 'startup');
  if (hasFired || others.some((value) => fits(matcher, value))) return undefined;
  const meant = namesIn(matcher).map((name) => values.find((value) => isSlip(name, value)));
  return {
    message: `The ${event} hook never runs.`,
    evidence:
      event === 'SessionStart'
        ? `A stand-in with the matcher "${matcher}" did not run at the start, and it fits no other way of starting.`
        : `"${matcher}" fits none of the event's triggers.`,
    fix: `Write one of ${values.join(', ')}, several joined by |, or no matcher.`,
    ...(meant.length > 0 && meant.every(Boolean) && { mended: meant.join('|') }),
  };
}
