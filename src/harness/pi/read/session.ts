import type { SessionError } from '../../../core/codes.js';
import type { Evidence, Reading } from '../../../facts/session.js';
import { type Message, type Part, systemText, toolNames } from '../../../protocol/request.js';
import { isMap, type JsonObject, mapAt, mapsIn, parseLines, unique } from '../../../support/json.js';
import { apiError, crashError } from '../../shared/session/errors.js';
import { rejectedFlag } from '../../shared/session/flags.js';
import { isContextFile } from '../config/files.js';
import { findUntrusted } from '../config/trust.js';
import { judgeCalls, marksUnrunCalls } from './calls.js';
import { addedTexts } from './context.js';
import { findIgnoredConfig, toComplaint } from './ignored-config.js';
import { readListing } from './listing.js';

export function read(evidence: Evidence): Reading {
  const { row, ended } = evidence;
  const [first] = evidence.main;
  const skills = first ? readListing(withoutUserText(systemText(first), evidence)) : [];
  const events = parseLines(ended.stdout);
  const messages = mapsIn(events.map(({ type, message }) => type === 'message_end' && message));
  const reply = messages.findLast(({ role }) => role === 'assistant');
  const complaints = ended.stderr.split('\n').filter((line) => /^(Warning|Extension error)\b/.test(line));
  return {
    skills,
    reply: reply ? textsOf(reply).join('\n') : null,
    compactions: events.filter(({ type, result }) => type === 'compaction_end' && isMap(result)).length,
    warnings: [
      ...findUntrusted(evidence, skills),
      ...findIgnoredConfig(evidence, first && toolNames(first).includes('read') ? skills : null),
      ...unique(complaints).map((line) => toComplaint(line, evidence)),
    ],
    error: findError(evidence, reply),
    logLines: [],
    placeholderTools: [],
    indirectTools: (row.tools ?? []).filter((name) => /^[+-]|\*/.test(name)),
    printed: messages.map(toMessage),
    judgeCalls: (calls) => judgeCalls(calls, events, evidence),
    tellsDenials: marksUnrunCalls(evidence.version),
    hasCodes: false,
    inventory: { names: [], dormant: [], plugins: {} },
  };
}

/** Removes the row's own texts from the system prompt, since they may speak of skills too. */
function withoutUserText(system: string, evidence: Evidence): string {
  return addedTexts(evidence, isContextFile)
    .filter((text) => /available.skills|SKILL\.md/i.test(text))
    .reduce((result, text) => result.replace(text, ''), system.replace(evidence.instructions ?? '', ''));
}

const textsOf = ({ content }: JsonObject): string[] =>
  typeof content === 'string'
    ? [content]
    : mapsIn(content).flatMap(({ type, text }) => (type === 'text' ? String(text) : []));

/** The calls or the result in one of pi's own messages. */
function toMessage(message: JsonObject): Message {
  const { role, content, toolCallId, isError } = message;
  if (role === 'toolResult') {
    const result: Part = { kind: 'result', id: String(toolCallId), texts: textsOf(message), isError: isError === true };
    return { role: 'user', parts: [result] };
  }
  const parts = mapsIn(content)
    .filter(({ type }) => type === 'toolCall')
    .map(
      (call): Part => ({ kind: 'call', id: String(call.id), name: String(call.name), input: mapAt(call.arguments) }),
    );
  return { role: String(role), parts };
}

function findError({ ended, version }: Evidence, reply: JsonObject | undefined): SessionError | undefined {
  const label = `pi ${version}`;
  const flag = /^Error: Unknown options?: (.+)/m.exec(ended.stderr)?.[1];
  if (flag) return rejectedFlag(label, flag);
  // In JSON mode pi exits 0 after an API error.
  if (reply?.stopReason === 'error' || reply?.stopReason === 'aborted')
    return apiError(reply.errorMessage ?? reply.stopReason);
  if (ended.exitCode !== 0) return crashError(label, ended);
  return reply ? undefined : crashError(label, ended, 'gave no reply');
}
