import type { Evidence } from '../../../facts/session.js';
import { type JsonObject, parseLines } from '../../../support/json.js';
import { mapAt } from '../../shared/config/config-file.js';
import { isTranscript } from '../config/files.js';

/** One line of Copilot's output or of its transcript. */
export interface SessionEvent {
  id: string;
  type: string;
  data: JsonObject;
  isOfChild: boolean;
}

export const eventsIn = (text: string): SessionEvent[] =>
  parseLines(text).map(({ id, type, data, agentId }) => ({
    id: String(id ?? ''),
    type: String(type),
    data: mapAt(data),
    isOfChild: agentId !== undefined || mapAt(data).parentToolCallId !== undefined,
  }));

export const dataOf = (events: SessionEvent[], type: string): JsonObject[] =>
  events.flatMap((event) => (event.type === type ? [event.data] : []));

export const sessionIds = (stdout: string): string[] =>
  parseLines(stdout).flatMap(({ type, sessionId }) => (type === 'result' ? String(sessionId) : []));

/** What this session's processes wrote to the transcript, which earlier sessions share. `null` if it can't be read. */
export function transcriptOf({ files, ended }: Evidence): SessionEvent[] | null {
  const printed = new Set(parseLines(ended.stdout).flatMap(({ id, parentId }) => [id, parentId]));
  const processes: SessionEvent[][] = [];
  for (const event of Object.keys(files).flatMap((file) => (isTranscript(file) ? eventsIn(files[file] ?? '') : []))) {
    if (event.type === 'session.start' || event.type === 'session.resume') processes.push([]);
    processes.at(-1)?.push(event);
  }
  // A resumed process prints the last event of the one before as a parent.
  const own = processes.filter((events) =>
    events.some(({ id, type }) => type !== 'session.shutdown' && printed.has(id)),
  );
  return own.length > 0 ? own.flat() : null;
}
