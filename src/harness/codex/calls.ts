import { isDeepStrictEqual } from 'node:util';
import type { JudgedCall } from '../../facts/session.js';
import type { AnsweredCall } from '../../protocol/request.js';
import type { JsonObject } from '../../support/json.js';
import { calledBy } from './code-mode.js';
import { outcomeOf } from './outcomes.js';

/** A command that is still running has no outcome, and is left out. `items` are the session's finished events. */
export function judgeCalls(calls: AnsweredCall[], items: JsonObject[], stderr: string): JudgedCall[] {
  const unclaimed = items.filter(({ type }) => type === 'mcp_tool_call');
  return calls.flatMap((call) => {
    const { id, name, input, result } = call;
    // No event has the call's id.
    const index = unclaimed.findIndex(
      (item) => name === mcpName(item) && isDeepStrictEqual(item.arguments ?? {}, input),
    );
    const [event] = index === -1 ? [] : unclaimed.splice(index, 1);
    const hasFailed = event?.status === 'failed' || stderr.includes(`router: error=${result}\n`);
    const outcome = outcomeOf(result) ?? (hasFailed ? 'failed' : 'ok');
    return outcome === 'running' ? [] : { id, name: calledBy(call) ?? name, result, outcome };
  });
}

export const mcpName = ({ server, tool = '' }: JsonObject): string => `mcp__${server}__${tool}`.replace(/\W/g, '_');
