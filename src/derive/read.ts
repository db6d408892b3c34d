import type { SessionError } from '../core/codes.js';
import type { Recording } from '../core/recording.js';
import { placeRow } from '../core/root.js';
import type { Row } from '../core/row.js';
import { callsIn, type Turn } from '../core/script.js';
import type { Evidence, JudgedCall, Reading, RecordedRequest, Thread } from '../facts/session.js';
import type { Harness } from '../harness/harness.js';
import { answeredCalls, emptyRequest, type Message } from '../protocol/request.js';
import { findSessionError } from './session-error.js';

export interface ReadSession {
  evidence: Evidence;
  reading: Reading;
  error?: SessionError;
}

/** Decodes a recording's requests, and has its harness read the rest. */
export function readRecording(harness: Harness, row: Row, recording: Recording): ReadSession {
  const { protocol } = harness;
  const requests = recording.exchanges
    .filter((exchange) => protocol.routeOf(exchange) === 'turn')
    .map((exchange) => ({ ...protocol.decode(exchange), exchange }));
  const evidence: Evidence = {
    ...recording,
    row: placeRow(row, recording.root),
    version: recording.target.version,
    requests,
    main: requests.filter(({ exchange }) => exchange.thread === 'main'),
  };
  const reading = harness.reader.read(evidence);
  return { evidence, reading, error: findSessionError(evidence, reading) };
}

export function readMainThread(session: ReadSession): Thread {
  const { main, row } = session.evidence;
  const [first = emptyRequest, last = emptyRequest] = [main[0], main.at(-1)];
  const messages = withoutInherited(
    [...main.flatMap((request) => request.messages), ...session.reading.printed],
    session.evidence,
  );
  const heard = last.messages.filter(({ role }) => role !== 'assistant');
  return { first, last, calls: judgeCalls(session, messages, main, row.script), heard };
}

/** Removes the calls that a continued session inherits from earlier sessions. */
function withoutInherited(messages: Message[], { earlier, requests, main }: Evidence): Message[] {
  if (!earlier) return messages;
  const opening = [...requests.slice(0, 1), ...main.slice(0, 1)].flatMap((request) => request.messages);
  const played = earlier
    .flatMap(({ exchanges }) => exchanges)
    .flatMap((exchange) => Object.keys(exchange.played ?? {}));
  const old = new Set([...played, ...answeredCalls(opening).map(({ id }) => id)]);
  return messages.map(({ role, parts }) => ({
    role,
    parts: parts.filter((part) => !('id' in part && old.has(part.id))),
  }));
}

export function readChildThread(session: ReadSession, marker: string): Thread | undefined {
  const { requests: all, row } = session.evidence;
  const requests = all.filter(({ exchange }) => exchange.brief?.marker === marker);
  const [first, last] = [requests[0], requests.at(-1)];
  if (!first || !last) return undefined;
  const briefAt = ({ exchange }: RecordedRequest) => exchange.brief?.message ?? 0;
  const messages = requests.flatMap((request) => request.messages.slice(briefAt(request) + 1));
  const heard = last.messages.filter(({ role }, index) => role !== 'assistant' || index < briefAt(last));
  return { first, last, calls: judgeCalls(session, messages, requests, row.children[marker] ?? []), heard };
}

/**
 * Judges the calls in these messages, and joins each to the step that made it. A skill step's call goes by the skill's
 * name.
 */
function judgeCalls(
  { reading }: ReadSession,
  messages: Message[],
  requests: RecordedRequest[],
  script: Turn[],
): JudgedCall[] {
  const places = new Map(requests.flatMap(({ exchange }) => Object.entries(exchange.played ?? {})));
  const steps = callsIn(script);
  return reading.judgeCalls(answeredCalls(messages)).map((call) => {
    const place = places.get(call.id);
    const step = place === undefined ? undefined : steps[place - 1]?.step;
    return { ...call, place, ...(step && 'skill' in step && { name: step.skill }) };
  });
}
