import type { SessionError } from '../core/codes.js';
import type { Recording } from '../core/recording.js';
import { placeRow } from '../core/root.js';
import type { Row } from '../core/row.js';
import type { Evidence, Reading, RecordedRequest, Thread } from '../facts/session.js';
import type { Harness } from '../harness/harness.js';
import { answeredCalls } from '../protocol/request.js';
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
  const reading = harness.read(evidence);
  return { evidence, reading, error: findSessionError(evidence, reading) };
}

export function mainThread({ evidence: { main }, reading }: ReadSession): Thread | undefined {
  const [first, last] = [main[0], main.at(-1)];
  if (!first || !last) return undefined;
  const calls = answeredCalls([...main.flatMap(({ messages }) => messages), ...reading.printed]);
  const heard = last.messages.filter(({ role }) => role !== 'assistant');
  return { first, last, calls: reading.judgeCalls(calls), heard };
}

export function childThread({ evidence, reading }: ReadSession, marker: string): Thread | undefined {
  const requests = evidence.requests.filter(({ exchange }) => exchange.brief?.marker === marker);
  const [first, last] = [requests[0], requests.at(-1)];
  if (!first || !last) return undefined;
  const briefAt = ({ exchange }: RecordedRequest) => exchange.brief?.message ?? 0;
  const calls = answeredCalls(requests.flatMap((request) => request.messages.slice(briefAt(request) + 1)));
  const heard = last.messages.filter(({ role }, index) => role !== 'assistant' || index < briefAt(last));
  return { first, last, calls: reading.judgeCalls(calls), heard };
}
