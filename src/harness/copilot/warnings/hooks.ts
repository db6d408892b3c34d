import { type Warning, warning } from '../../../core/codes.js';
import { groupBy, unique } from '../../../support/json.js';
import { withRegex } from '../../../support/regex.js';
import { slipOf } from '../../../support/text.js';
import type { WrittenHook } from '../config/hooks.js';
import { quoting } from './notices.js';
import { claudeTools, ownTools, ruleKinds } from './tools.js';

const ownEvents = [
  ...['preToolUse', 'preMcpToolCall', 'postToolUse', 'postToolUseFailure', 'permissionRequest', 'notification'],
  ...['userPromptSubmitted', 'userPromptTransformed', 'sessionStart', 'sessionEnd', 'postResult', 'preCompact'],
  ...['prePRDescription', 'errorOccurred', 'agentStop', 'subagentStart', 'subagentStop'],
];

/** Under these names a hook gets Claude Code's input, and its matcher takes Claude Code's names for tools too. */
const claudeEvents = [
  ...['PreToolUse', 'PreMcpToolCall', 'PostToolUse', 'PostToolUseFailure', 'PermissionRequest', 'Notification'],
  ...['UserPromptSubmit', 'SessionStart', 'SessionEnd', 'PreCompact', 'ErrorOccurred', 'Stop', 'SubagentStart'],
  'SubagentStop',
];

const events = [...ownEvents, ...claudeEvents];

/** Whether Copilot knows a hook's event, and the hook has something that it can start. */
export const canRun = ({ event, entry, commandKey }: WrittenHook): boolean =>
  events.includes(event) &&
  commandKey in entry &&
  (entry.type === 'http' ? 'url' in entry : (entry.type ?? 'command') === 'command');

/** The hooks that can never run, among those of the files that Copilot took. */
export const findIdleHooks = (hooks: WrittenHook[], offered: string[], log: string): Warning[] => [
  ...findSkipped(hooks, log),
  ...findUnknownEvents(hooks),
  ...hooks.flatMap((hook) => findIdleMatcher(hook, offered)),
];

const atMatcher = ({ source, matcher, matcherKeys }: WrittenHook) => ({
  file: source.file,
  line: source.lineOf(matcherKeys),
  subject: String(matcher),
});

/** The log names no file for a single hook, so the hook is looked up by what the line says of it. */
function findSkipped(hooks: WrittenHook[], log: string): Warning[] {
  return [...log.matchAll(/\[ERROR\] (?:\[rust:\w+\] )?(.+) — hook will be skipped/g)].flatMap(([, said = '']) => {
    const refused = /matcher cannot be empty/.test(said) ? '' : /^Invalid matcher regex .*?: '(.*)'$/.exec(said)?.[1];
    const [, named = '', index] = /(?:^hooks\.| regex in )(\w+)(?:\[(\d+)\])?/.exec(said) ?? [];
    const ofEvent = hooks.filter(({ event }) => event.toLowerCase() === named.toLowerCase());
    // A lone * is no regex, and matches every tool under Claude Code's names for events.
    const byMatcher = ofEvent.filter(
      ({ matcher, event }) => matcher === refused && !(refused === '*' && claudeEvents.includes(event)),
    );
    const byPlace = ofEvent.filter(({ keys }) => keys[2] === Number(index));
    const suspects = byPlace.length > 1 ? byPlace.filter(({ command }) => command === '') : byPlace;
    const places =
      refused !== undefined
        ? byMatcher.map(atMatcher)
        : suspects.map(({ source, keys, event }) => ({ file: source.file, line: source.lineOf(keys), subject: event }));
    if (places.length === 0 || (refused === undefined && places.length > 1))
      return quoting('setting-skipped', 'Copilot CLI skips a hook', said);
    return places.map((place) => quoting('setting-skipped', `Copilot CLI skips a hook of ${place.file}`, said, place));
  });
}

function findUnknownEvents(hooks: WrittenHook[]): Warning[] {
  const unknown = hooks.filter(({ event }) => !events.includes(event));
  return [...groupBy(unknown, ({ source, event }) => `${source.file} ${event}`).values()].map(([{ source, event }]) => {
    const suggestion = slipOf(event, /^[A-Z]/.test(event) ? [...claudeEvents, ...ownEvents] : events);
    return {
      ...warning('setting-skipped', `Copilot CLI has no event ${event}, so its hooks in ${source.file} never run.`),
      ...{ file: source.file, line: source.lineOf(['hooks', event]), subject: event },
      ...(suggestion && { suggestion }),
    };
  });
}

/** A matcher may be meant for a tool that only another session has, so it must also fit a name that is none. */
function findIdleMatcher(hook: WrittenHook, offered: string[]): Warning[] {
  const { event, matcher, source } = hook;
  if (typeof matcher !== 'string' || !events.includes(event)) return [];
  if (!/^((pre|post)ToolUse|permissionRequest)/i.test(event)) return [];
  const others = claudeEvents.includes(event) ? { shell: 'Bash' } : { ...claudeTools, ...ruleKinds };
  const real = [...offered, ...ownTools, ...(claudeEvents.includes(event) ? Object.keys(claudeTools) : [])];
  const meant = Object.entries(others).flatMap(([name, tool]) => (fits(matcher, [name], 'i') ? tool : []));
  if (meant.length === 0 || fits(matcher, real)) return [];
  const suggestion = unique(meant.flatMap((tools) => tools.split('|'))).join('|');
  const message = `The ${event} matcher ${matcher} in ${source.file} fits no tool, so its hook never runs. Write ${suggestion}.`;
  return [{ ...warning('setting-skipped', message), ...atMatcher(hook), suggestion }];
}

function fits(matcher: string, names: string[], flags = ''): boolean {
  try {
    return withRegex(`^(?:${matcher})$`, flags, (regex) => names.some((name) => regex.test(name)));
  } catch {
    // The log tells of a matcher that is no regex.
    return false;
  }
}
