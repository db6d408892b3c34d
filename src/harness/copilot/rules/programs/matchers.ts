import type { Finding } from '../../../../core/inspection.js';
import { mapAt, unique } from '../../../../support/json.js';
import { isSlip, slipOf } from '../../../../support/text.js';
import { namesInMatcher } from '../../../shared/hooks/matchers.js';
import type { CopilotHook } from '../../config/hooks.js';
import { isClaudeStyle, toClaudeEvent } from '../../config/names.js';
import { type ProgramFile, placeIn } from '../../config/program-files.js';
import { flawOf, matcherFlawOf } from './flaws.js';
import { type HookTrial, isOnTools, toolOf, usualEvents } from './hook-trial.js';

/** Copilot's name for a tool, Claude Code's name for it, and the other names that people give it. */
const tools: [own: string, claudes: string, others: RegExp][] = [
  ['bash', 'Bash', /^(bash|sh|shell|terminal|execute|(run|execute|shell)_?command)$/i],
  ['view', 'Read', /^(view|read|read_?file)$/i],
  ['create', 'Write', /^(create|write|(write|create)_?file)$/i],
  ['edit', 'Edit', /^(edit|edit_?file)$/i],
  ['grep', 'Grep', /^grep$/i],
  ['glob', 'Glob', /^glob$/i],
];

const toolMeantBy = (name: string, event: string): string | undefined =>
  tools.find(([own, , others]) => others.test(name) || (own === 'bash' && isSlip(name, own)))?.[
    isClaudeStyle(event) ? 1 : 0
  ];

/** Finds a hook that Copilot skips because of a flaw in its entry or its matcher. */
export function judgeEntry(hook: CopilotHook, hookTrial: HookTrial): Finding | undefined {
  const { source, event } = hook;
  const [ofEntry, ofMatcher] = [flawOf(hook), hookTrial.firings(hook)?.length === 0 ? matcherFlawOf(hook) : undefined];
  const flaw = ofMatcher ?? (ofEntry?.tried && !hookTrial.ranLike(hook) ? ofEntry : undefined);
  if (!flaw) return undefined;
  const matcher = typeof hook.matcher === 'string' ? hook.matcher : JSON.stringify(hook.matcher);
  return {
    code: ofMatcher ? 'hook-matcher' : 'setting-skipped',
    ...placeIn(source, flaw.keys),
    subject: ofMatcher ? `${event} ${matcher}`.trim() : flaw.keys.join('.'),
    message: `The ${event} hook never runs, because ${flaw.why}.`,
    evidence: 'A stand-in with the same fault did not run, and one without it did.',
    fix: flaw.fix,
    edits: flaw.edits,
    severity: 'error',
  };
}

/** Finds a matcher that names a tool and yet never fires for it. */
export function judgeMatcher(hook: CopilotHook, all: CopilotHook[], hookTrial: HookTrial): Finding | undefined {
  const { source, event, matcher, matcherKeys, command } = hook;
  if (!isOnTools(hook) || typeof matcher !== 'string') return undefined;
  const names = namesInMatcher(matcher);
  const meant = (name: string) => toolMeantBy(name, event);
  // The same command may be set once for each harness's names.
  const covered = all
    .filter((other) => other.event.toLowerCase() === event.toLowerCase() && other.command === command)
    .flatMap((other) => hookTrial.firings(other) ?? [])
    .map(meant);
  const called = hookTrial.inputs(event).map(toolOf);
  const missed = unique(names.flatMap((name) => meant(name) ?? [])).filter(
    (tool) => called.includes(tool) && !covered.includes(tool),
  );
  if (missed.length === 0) return undefined;
  const isList = !/\w\(/.test(matcher) && names.every((name) => /^[\w-]+$/.test(name));
  const mended = unique(names.map((name) => meant(name) ?? name)).join('|');
  const isSafe = isList && mended !== matcher && (!source.isShared || isClaudeStyle(event));
  return {
    code: 'hook-matcher',
    ...placeIn(source, matcherKeys),
    subject: `${event} ${matcher}`,
    message: `The ${event} hook never runs for ${missed.join(' or ')}.`,
    evidence: `Copilot called ${missed.join(' and ')}, and a stand-in with the matcher "${matcher}" did not run.`,
    fix: !isList
      ? `A matcher sees only the tool's name. Write ${missed.join('|')}, and have the command check the rest.`
      : mended === matcher
        ? 'Use a newer release, or remove the matcher and have the command check the tool.'
        : `Write ${mended}.`,
    edits: isSafe ? [{ file: source.file, kind: 'set', path: matcherKeys, value: mended }] : undefined,
  };
}

/** An event -> the names that other harnesses and guesses give it. */
const otherNames: Record<string, RegExp> = {
  preToolUse: /^(on)?(before|pre)tool(use|call|execution)?$/,
  postToolUse: /^(on)?(after|post)tool(use|call|execution)?$/,
  userPromptSubmitted: /^(on|before)?(user)?prompt(submit(ted)?)?$/,
  agentStop: /^(on)?(agent)?stop$/,
  sessionStart: /^(on)?(session)?start(ed|up)?$/,
  sessionEnd: /^(on)?session(end(ed)?|stop)$/,
  errorOccurred: /^(on)?error(occurr?ed)?$/,
};

function eventMeantBy(event: string, hookTrial: HookTrial): string | undefined {
  const plain = event.replace(/[-_. ]/g, '').toLowerCase();
  const known = usualEvents.filter(hookTrial.knows);
  const own =
    Object.keys(otherNames).find((name) => otherNames[name]?.test(plain)) ??
    known.find((name) => name.toLowerCase() === plain) ??
    slipOf(event, known);
  return [own && isClaudeStyle(event) ? toClaudeEvent(own) : own, own].find((name) => name && known.includes(name));
}

/** Finds events that Copilot lacks. In Claude Code's file, only a slip for an event that both have is a fault. */
export function judgeEvents(source: ProgramFile, all: CopilotHook[], hookTrial: HookTrial): Finding[] {
  const events = mapAt(source.meant?.hooks);
  return Object.keys(events).flatMap((event): Finding | [] => {
    const hooks = all.filter((hook) => hook.source === source && hook.event === event);
    const isElsewhere = ({ command }: CopilotHook) =>
      all.some((other) => other.command === command && hookTrial.knows(other.event));
    if (hookTrial.knows(event) || /^[_$/#]|disabled/i.test(event) || hooks.every(isElsewhere)) return [];
    const meant = eventMeantBy(event, hookTrial);
    if (source.isShared && !(meant && isClaudeStyle(meant) && !/^Post(Compact|ToolBatch)$/.test(event))) return [];
    const path = ['hooks', event];
    return {
      code: 'setting-skipped',
      ...placeIn(source, path),
      subject: `hooks.${event}`,
      message: `Copilot has no event ${event}, so its hooks never run.`,
      evidence:
        'Copilot passed over a stand-in under this name without a word, and checked those under its own events.',
      fix: meant
        ? `Write ${meant}.`
        : `Write one of ${usualEvents.filter((name) => !isClaudeStyle(name) && hookTrial.knows(name)).join(', ')}.`,
      edits:
        meant && !(meant in events) ? [{ file: source.file, kind: 'move-key', path, to: ['hooks', meant] }] : undefined,
      severity: /^preToolUse$/i.test(meant ?? '') ? 'error' : 'warning',
    };
  });
}
