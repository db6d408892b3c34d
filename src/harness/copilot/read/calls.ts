import type { CallOutcome, JudgedCall } from '../../../facts/session.js';
import type { AnsweredCall } from '../../../protocol/request.js';
import { type JsonObject, mapAt } from '../../../support/json.js';
import { dataOf, type SessionEvent } from './events.js';

/** No result in a request is marked as an error, so each call is judged by its event, which a command can't write. */
export function judgeCalls(calls: AnsweredCall[], events: SessionEvent[], transcript: SessionEvent[]): JudgedCall[] {
  const all = [...transcript, ...events];
  const ends = new Map(dataOf(all, 'tool.execution_complete').map((data) => [data.toolCallId, data]));
  const unanswered = dataOf(all, 'permission.completed')
    .filter(({ result }) => /could-not-request/.test(String(mapAt(result).kind)))
    .map(({ toolCallId }) => toolCallId);
  return calls.map((call) => {
    const { id, name, input, result } = call;
    const outcome = outcomeOf(call, ends.get(id) ?? {});
    return {
      id,
      name: name === 'skill' && typeof input.skill === 'string' ? input.skill : name,
      result,
      outcome: outcome.startsWith('denied') && unanswered.includes(id) ? 'not-approved' : outcome,
    };
  });
}

function outcomeOf(call: AnsweredCall, { success, error, shellExecution }: JsonObject): CallOutcome {
  if (success === true)
    return exitCodeOf(mapAt(shellExecution), call.name === 'bash' ? call.result : '') === 0 ? 'ok' : 'failed';
  const { code, message } = mapAt(error);
  if (code === 'denied' || code === 'rejected') return denialIn(String(message));
  // Copilot stops some commands by itself, such as a `kill` without a number.
  if (call.name === 'bash' && /^Command (not executed|blocked)\b/.test(String(message))) return 'denied';
  return isRefusal(call, String(message)) ? 'refused' : 'failed';
}

/** Older releases give the status only in the line that they add after a command's output. */
export function exitCodeOf({ exitCode }: JsonObject, result: string): number {
  if (typeof exitCode === 'number') return exitCode;
  const lines = [...result.matchAll(/^<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>$/gm)];
  return Number(lines.at(-1)?.[1] ?? 0);
}

const denials: [RegExp, CallOutcome][] = [
  [/^Denied by \w+ hook \(unable to ask user/, 'not-approved'],
  [/^(Denied|Permission denied) by (a )?\w+ hook/i, 'denied-by-hook'],
  [
    /^Permission to (run this tool was denied due|search this path was denied|access this URL was denied)/,
    'denied-by-rule',
  ],
  [/^Permission denied (because no interactive user|and could not request permission)/, 'not-approved'],
];

const denialIn = (message: string): CallOutcome => denials.find(([start]) => start.test(message))?.[1] ?? 'denied';

function isRefusal({ name, result }: AnsweredCall, message: string): boolean {
  if (message.startsWith(`Tool '${name}' does not exist`)) return true;
  if (name === 'skill') return /^Skill (not found|is disabled)/.test(message);
  if (name === 'task' && message.startsWith('Unknown agent_type: ')) return true;
  // A tool's own error has the same text in the event and the result. When Copilot refuses the input, they differ.
  return (
    /^(Invalid input|Multiple validation errors)/.test(result) && (result !== message || /^Multiple/.test(message))
  );
}
