import semver from 'semver';
import type { CallOutcome, Evidence, JudgedCall } from '../../../facts/session.js';
import { type AnsweredCall, toolNames } from '../../../protocol/request.js';
import { type JsonObject, mapAt } from '../../../support/json.js';

/** From 1.1.0 the event of every call that ran has a duration. */
export const marksUnrunCalls = (version: string): boolean => semver.satisfies(version, '>=1.1.0');

/** A command's output and an extension's reason are free text, so only an exact match counts as pi's own sentence. */
export function judgeCalls(calls: AnsweredCall[], events: JsonObject[], evidence: Evidence): JudgedCall[] {
  const ends = marksUnrunCalls(evidence.version) ? events.filter(({ type }) => type === 'tool_execution_end') : [];
  const ran = new Map(ends.map(({ toolCallId, durationMs }) => [toolCallId, durationMs !== undefined]));
  const wasAborted = events.some(({ message }) => mapAt(message).stopReason === 'aborted');
  const outcomeOf = (call: AnsweredCall): CallOutcome => {
    if (!call.isError) return 'ok';
    if (ran.get(call.id)) return 'failed';
    if (isRefusal(call, evidence)) return 'refused';
    return ran.has(call.id) && !(wasAborted && call.result === 'Operation aborted') ? 'denied-by-hook' : 'failed';
  };
  return calls.map((call) => ({ id: call.id, name: call.name, result: call.result, outcome: outcomeOf(call) }));
}

function isRefusal({ id, name, result }: AnsweredCall, { requests }: Evidence): boolean {
  if (result.startsWith(`Validation failed for tool "${name}":\n`))
    return /\n\nReceived arguments:\n\{.*\}$/s.test(result);
  const asked = requests.find(({ exchange }) => exchange.played?.[id]);
  return result === `Tool ${name} not found` && !(asked && toolNames(asked).includes(name));
}
