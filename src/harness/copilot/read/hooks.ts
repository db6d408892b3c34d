import { type Warning, warning } from '../../../core/codes.js';
import type { Evidence, HookRun } from '../../../facts/session.js';
import { isMap, type JsonObject, mapAt, mapsIn, textAt } from '../../../support/json.js';
import { clip } from '../../../support/text.js';
import { hooksIn, type WrittenHook } from '../config/hooks.js';
import { claudeTools, isClaudeStyle, knownEvents, matchesAny } from '../config/names.js';
import { dataOf, type SessionEvent } from './events.js';
import { hookFilesOf } from './recorded-config.js';

// The transcript has one pair of events each time that an event with hooks occurs, whether or not a matcher fits.
// The pair of preToolUse covers all the calls of a turn.

/** Whether an event has a hook whose matcher fits a name. `undefined` if some hooks may be in files that weren't recorded. */
type HookLookup = (event: string, name: string) => boolean | undefined;

export function readHooks(transcript: SessionEvent[], lookUp: HookLookup): HookRun[] {
  const inputs = new Map(dataOf(transcript, 'hook.start').map((data) => [data.hookInvocationId, mapAt(data.input)]));
  return dataOf(transcript, 'hook.end').flatMap((end) => runsOf(end, inputs.get(end.hookInvocationId) ?? {}, lookUp));
}

/** An event with no tool -> the key of its input that a matcher is tested on. Other such events ignore matchers. */
const matchedKeys: Record<string, string> = {
  subagentStart: 'agentName',
  preCompact: 'trigger',
  notification: 'notificationType',
};

function runsOf({ hookType, success, output, error }: JsonObject, input: JsonObject, lookUp: HookLookup): HookRun[] {
  const said = success === false ? String(mapAt(error).message ?? '') : undefined;
  const failure = { outcome: 'failed', cause: said?.split('\n')[0], said } as const;
  const nameFor = (tool: unknown) => (typeof tool === 'string' ? `${hookType}:${tool}` : String(hookType));
  // A hook that prints nothing leaves no trace of its own, so its matcher decides whether it ran.
  const silentRun = (tool: unknown): HookRun[] => {
    const matched = tool ?? input[matchedKeys[String(hookType)] ?? ''];
    const hasRun = typeof matched === 'string' ? lookUp(String(hookType), matched) : true;
    return hasRun === false ? [] : [{ name: nameFor(tool), outcome: 'ok', ...(!hasRun && { isUncertain: true }) }];
  };
  const calls = mapsIn(input.toolCalls);
  if (calls.length === 0) {
    const name = nameFor(input.toolName);
    if (said !== undefined) return [{ name, ...failure }];
    if (Object.keys(mapAt(output)).length === 0) return silentRun(input.toolName);
    const { decision, behavior } = mapAt(output);
    const stops = behavior === 'deny' || (decision === 'block' && !/^postToolUse/.test(String(hookType)));
    return [{ name, outcome: stops ? 'blocked' : 'ok' }];
  }

  const runs = calls.flatMap(({ id, name: tool }): HookRun | HookRun[] => {
    const name = nameFor(tool);
    const denial = mapAt(output)[String(id)];
    if (typeof denial !== 'string') return silentRun(tool);
    const hasErrored = said !== undefined && isHookFault(denial);
    return hasErrored ? { name, ...failure, blocksAnyway: true } : { name, outcome: 'blocked' };
  });
  // A hook that timed out stops no call, and the event doesn't say which call it ran for.
  if (said !== undefined && runs.every(({ outcome }) => outcome !== 'failed')) {
    const run = runs.find(({ outcome }) => outcome === 'ok') ?? runs[0];
    const name = run?.name ?? nameFor(undefined);
    runs[run ? runs.indexOf(run) : 0] = { name, ...failure, ...(run?.outcome === 'blocked' && { blocksAnyway: true }) };
  }
  return runs;
}

export function lookUpHooks(evidence: Evidence): HookLookup {
  const { taken } = hookFilesOf(evidence);
  const hooks = taken
    .filter(({ meant }) => meant?.disableAllHooks !== true)
    .flatMap(hooksIn)
    .filter(canRun);
  const hasPlugins =
    evidence.launch.command.some((word) => word.startsWith('--plugin-dir')) ||
    taken.some(({ meant }) => meant?.enabledPlugins);
  return (event, name) => {
    const ofEvent = hooks.filter((hook) => hook.event.toLowerCase() === event.toLowerCase());
    if (ofEvent.some((hook) => runsFor(hook, name))) return true;
    return hasPlugins || ofEvent.length === 0 ? undefined : false;
  };
}

/** Whether Copilot knows a hook's event, and the hook has something that Copilot can start. */
const canRun = ({ event, entry, commandKey }: WrittenHook): boolean =>
  knownEvents.includes(event) &&
  commandKey in entry &&
  (entry.type === 'http' ? 'url' in entry : (entry.type ?? 'command') === 'command');

function runsFor({ event, matcher }: WrittenHook, tool: string): boolean {
  if (typeof matcher !== 'string') return true;
  if (!isClaudeStyle(event)) return matchesAny(matcher, [tool]);
  const aliases = Object.keys(claudeTools).filter((name) => claudeTools[name] === tool);
  return matcher === '' || matcher === '*' || matchesAny(matcher, [tool, ...aliases]);
}

export const findFailedHooks = (transcript: SessionEvent[]): Warning[] =>
  dataOf(transcript, 'hook.end').flatMap(({ hookType, success, error }) => {
    if (success !== false || !isMap(error)) return [];
    const lines = String(error.message).replace(/^Error: /, '');
    const said = clip(lines.trim().replace(/\s*\n\s*/g, '. '), 300);
    const file = textAt(error.source);
    const message = `A ${hookType} hook${file ? ` of ${file}` : ''} failed: ${said}`;
    return { ...warning('hook-failed', message), ...(file && { file }), subject: String(hookType), said };
  });

/** The texts that hooks gave to be added to the conversation. */
export const addedByHooks = (transcript: SessionEvent[]): string[] =>
  dataOf(transcript, 'hook.end').flatMap(({ output }) => {
    const { additionalContext } = mapAt(output);
    return typeof additionalContext === 'string' && additionalContext.trim() ? additionalContext : [];
  });

/** Copilot denies a call whose hook exits with a code other than 0 or 2, and words that in its own way. */
export const isHookFault = (denial: string): boolean =>
  /^Denied by \w+ hook( from ".*")? \(hook errored\)$/.test(denial);
