import { isDeepStrictEqual } from 'node:util';
import type { JudgedCall } from '../../../facts/session.js';
import type { AnsweredCall, ToolCall } from '../../../protocol/request.js';
import { type JsonObject, mapsIn, textAt } from '../../../support/json.js';
import { innerCall } from '../launch/code-mode.js';
import { type CallState, endOf, errorOf, lacksApproval, outcomeOf, unquoted } from './outcomes.js';

/** What a session left besides its requests. */
interface CallSources {
  /** The main thread's calls. A child's calls have no events. */
  main: AnsweredCall[];
  /** The finished events. */
  items: JsonObject[];
  stderr: string;
  /** The text of the rule files. */
  rules: string;
}

/** A call's event outranks its result, which a hook can replace. A command that still runs is left out. */
export function judgeCalls(calls: AnsweredCall[], sources: CallSources): JudgedCall[] {
  const events = pairEvents(sources);
  return calls.flatMap((call) => {
    const { id, result } = call;
    const event = events.get(id);
    const outcome = (event && judgeByEvent(event, result)) ?? judgeByResult(call, sources);
    return outcome === 'running' ? [] : { id, name: innerCall(call).name, result, outcome };
  });
}

function judgeByResult(call: AnsweredCall, { stderr, rules }: CallSources): CallState {
  const inner = innerCall(call);
  const outcome = outcomeOf(call.result, { tool: inner.name, command: commandOf(inner), rules });
  return outcome ?? (stderr.includes(`router: error=${call.result}\n`) ? 'failed' : 'ok');
}

/** Gives `undefined` if the event doesn't show that the call ran. The result then tells why it didn't. */
function judgeByEvent(
  { type, status, exit_code: code, result: answer }: JsonObject,
  result: string,
): CallState | undefined {
  if (type === 'command_execution') return typeof code === 'number' ? (code === 0 ? 'ok' : 'failed') : undefined;
  if (status === 'completed') return 'ok';
  if (type === 'mcp_tool_call') return !answer && outcomeOf(result) === 'not-approved' ? 'not-approved' : 'failed';
  // A patch has an event once it is to be approved. If it then didn't run, nobody said yes or a hook said no.
  const error = errorOf(result);
  if (lacksApproval(error)) return 'not-approved';
  if (status === 'declined') return undefined;
  return endOf(error) || /^execution error: /.test(error) ? 'failed' : 'denied';
}

/** Events don't carry their call's id. Among identical calls, one whose result agrees with an event is paired first. */
function pairEvents(sources: CallSources): Map<string, JsonObject> {
  const unclaimed = new Set(sources.items);
  const paired = new Map<string, JsonObject>();
  const calls = sources.main.map((call) => ({ call, inner: innerCall(call), said: judgeByResult(call, sources) }));
  const rounds: ((said: CallState, shown: CallState | undefined) => boolean)[] = [
    (said, shown) => said === shown || said === 'running',
    (said) => said === 'ok' || said === 'failed',
    () => true,
  ];
  for (const mayPair of rounds)
    for (const { call, inner, said } of calls.filter(({ call }) => !paired.has(call.id))) {
      const event = [...unclaimed].find(
        (item) => isEventOf(item, inner) && mayPair(said, judgeByEvent(item, call.result)),
      );
      if (!event) continue;
      unclaimed.delete(event);
      if (said !== 'running') paired.set(call.id, event);
    }
  return paired;
}

function isEventOf(item: JsonObject, call: ToolCall): boolean {
  if (item.type === 'mcp_tool_call')
    return call.name === mcpName(item) && isDeepStrictEqual(item.arguments ?? {}, call.input);
  if (item.type === 'command_execution') {
    const command = commandOf(call);
    return command !== undefined && unquoted(String(item.command)).replace(/^\S+ -l?c /, '') === unquoted(command);
  }
  if (item.type !== 'file_change' || call.name !== 'apply_patch') return false;
  const named = [...String(call.input.input).matchAll(/^\*\*\* \w+ File: (?:\.\/)?(.+)/gm)].map(([, file]) => file);
  const changed = mapsIn(item.changes).map(({ path }) => String(path));
  return named.length > 0 && named.every((file) => changed.some((path) => path === file || path.endsWith(`/${file}`)));
}

const commandOf = ({ name, input }: ToolCall): string | undefined =>
  textAt(name === 'exec_command' ? input.cmd : name === 'shell_command' ? input.command : undefined);

export const mcpName = ({ server, tool = '' }: JsonObject): string => `mcp__${server}__${tool}`.replace(/\W/g, '_');
