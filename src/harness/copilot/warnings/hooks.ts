import { type Warning, warning } from '../../../core/codes.js';
import { firstOfEach, unique } from '../../../support/json.js';
import { slipOf } from '../../../support/text.js';
import type { WrittenHook } from '../config/hooks.js';
import {
  claudeEvents,
  claudeTools,
  isClaudeStyle,
  knownEvents,
  matchesAny,
  ownEvents,
  ownTools,
  ruleKinds,
} from '../config/names.js';
import { placeIn } from '../config/program-files.js';
import { quoteAsWarning } from './notices.js';

/** The hooks that can never run, among those of the files that Copilot took. */
export const findIdleHooks = (hooks: WrittenHook[], offered: string[], log: string): Warning[] => [
  ...findSkipped(hooks, log),
  ...findUnknownEvents(hooks),
  ...hooks.flatMap((hook) => findIdleMatcher(hook, offered)),
];

const atMatcher = ({ source, matcher, matcherKeys }: WrittenHook) => ({
  ...placeIn(source, matcherKeys),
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
        : suspects.map(({ source, keys, event }) => ({ ...placeIn(source, keys), subject: event }));
    if (places.length === 0 || (refused === undefined && places.length > 1))
      return quoteAsWarning('setting-skipped', 'Copilot CLI skips a hook', said);
    return places.map((place) =>
      quoteAsWarning('setting-skipped', `Copilot CLI skips a hook of ${place.file}`, said, place),
    );
  });
}

function findUnknownEvents(hooks: WrittenHook[]): Warning[] {
  const unknown = hooks.filter(({ event }) => !knownEvents.includes(event));
  return firstOfEach(unknown, ({ source, event }) => `${source.file} ${event}`).map(({ source, event }) => {
    const suggestion = slipOf(event, isClaudeStyle(event) ? [...claudeEvents, ...ownEvents] : knownEvents);
    const message = `Copilot CLI has no event ${event}, so its hooks in ${source.file} never run.`;
    const place = placeIn(source, ['hooks', event]);
    return { ...warning('setting-skipped', message), ...place, subject: event, ...(suggestion && { suggestion }) };
  });
}

/** A matcher may name a tool that only another session has. So it is warned of only if it fits a known wrong name. */
function findIdleMatcher(hook: WrittenHook, offered: string[]): Warning[] {
  const { event, matcher, source } = hook;
  if (typeof matcher !== 'string' || !knownEvents.includes(event)) return [];
  if (!/^((pre|post)ToolUse|permissionRequest)/i.test(event)) return [];
  const others = claudeEvents.includes(event) ? { shell: 'Bash' } : { ...claudeTools, ...ruleKinds };
  const real = [...offered, ...ownTools, ...(claudeEvents.includes(event) ? Object.keys(claudeTools) : [])];
  const meant = Object.entries(others).flatMap(([name, tool]) => (matchesAny(matcher, [name], 'i') ? tool : []));
  if (meant.length === 0 || matchesAny(matcher, real)) return [];
  const suggestion = unique(meant.flatMap((tools) => tools.split('|'))).join('|');
  const message = `The ${event} matcher ${matcher} in ${source.file} fits no tool, so its hook never runs. Write ${suggestion}.`;
  return [{ ...warning('setting-skipped', message), ...atMatcher(hook), suggestion }];
}
