import { type Warning, warning } from '../../core/codes.js';
import type { HookRun } from '../../facts/session.js';
import { isMap, type JsonObject, mapsIn } from '../../support/json.js';
import { clip } from '../../support/text.js';
import { mapAt } from '../config-file.js';
import { dataOf, type SessionEvent } from './events.js';

// The transcript has one pair of events each time that an event with hooks occurs, whether or not a matcher fits.
// The pair of preToolUse covers all the calls of a turn.

export function readHooks(transcript: SessionEvent[]): HookRun[] {
  const inputs = new Map(dataOf(transcript, 'hook.start').map((data) => [data.hookInvocationId, mapAt(data.input)]));
  return dataOf(transcript, 'hook.end').flatMap((end) => runsOf(end, inputs.get(end.hookInvocationId) ?? {}));
}

function runsOf({ hookType, success, output, error }: JsonObject, input: JsonObject): HookRun[] {
  const said = success === false ? String(mapAt(error).message ?? '') : undefined;
  const failure = { outcome: 'failed', cause: said?.split('\n')[0], said } as const;
  const nameFor = (tool: unknown) => (typeof tool === 'string' ? `${hookType}:${tool}` : String(hookType));
  const calls = mapsIn(input.toolCalls);
  if (calls.length === 0) {
    const name = nameFor(input.toolName);
    if (said !== undefined) return [{ name, ...failure }];
    const { decision, behavior } = mapAt(output);
    const stops = behavior === 'deny' || (decision === 'block' && !/^postToolUse/.test(String(hookType)));
    return [{ name, outcome: stops ? 'blocked' : 'ok' }];
  }

  const runs = calls.map(({ id, name: tool }): HookRun => {
    const name = nameFor(tool);
    const denial = mapAt(output)[String(id)];
    if (typeof denial !== 'string') return { name, outcome: 'ok' };
    const hasErrored = said !== undefined && /^Denied by \w+ hook( from ".*")? \(hook errored\)$/.test(denial);
    return hasErrored ? { name, ...failure, blocksAnyway: true } : { name, outcome: 'blocked' };
  });
  // A hook that timed out stops no call, and the event doesn't say which call it ran for.
  const [first] = runs;
  if (first && said !== undefined && runs.every(({ outcome }) => outcome !== 'failed')) {
    const index = Math.max(
      0,
      runs.findIndex(({ outcome }) => outcome === 'ok'),
    );
    const { name, outcome } = runs[index] ?? first;
    runs[index] = { name, ...failure, ...(outcome === 'blocked' && { blocksAnyway: true }) };
  }
  return runs;
}

export const findFailedHooks = (transcript: SessionEvent[]): Warning[] =>
  dataOf(transcript, 'hook.end').flatMap(({ hookType, success, error }) => {
    if (success !== false || !isMap(error)) return [];
    const said = clip(
      String(error.message)
        .replace(/^Error: /, '')
        .trim()
        .replace(/\s*\n\s*/g, '. '),
      300,
    );
    const file = typeof error.source === 'string' ? error.source : undefined;
    const message = `A ${hookType} hook${file ? ` of ${file}` : ''} failed: ${said}`;
    return { ...warning('hook-failed', message), ...(file && { file }), subject: String(hookType), said };
  });

/** The texts that hooks gave to be added to the conversation. */
export const addedByHooks = (transcript: SessionEvent[]): string[] =>
  dataOf(transcript, 'hook.end').flatMap(({ output }) => {
    const { additionalContext } = mapAt(output);
    return typeof additionalContext === 'string' && additionalContext.trim() ? additionalContext : [];
  });
