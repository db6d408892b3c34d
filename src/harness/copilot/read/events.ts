import type { Evidence } from '../../../facts/session.js';
import { type JsonObject, mapAt, mapsIn, parseLines } from '../../../support/json.js';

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

/** The skills and commands that Copilot loaded, whether or not it lists them. */
export const skillsLoadedIn = (events: SessionEvent[]): JsonObject[] =>
  dataOf(events, 'session.skills_loaded').flatMap(({ skills }) => mapsIn(skills));

/** Server name -> the last thing that the events said of the server. */
export function serverStates(events: SessionEvent[]): Map<string, JsonObject> {
  const states = new Map<string, JsonObject>();
  for (const { type, data } of events) {
    if (type === 'session.mcp_server_status_changed') states.set(String(data.serverName), data);
    if (type !== 'session.mcp_servers_loaded') continue;
    for (const server of mapsIn(data.servers)) states.set(String(server.name), server);
  }
  return states;
}

const transcriptFile = /\/session-state\/[^/]+\/events\.jsonl$/;

/** The events that this session added to the transcript, which it shares with earlier ones. `null` if there are none. */
export function transcriptOf({ files, ended }: Evidence): SessionEvent[] | null {
  const printed = new Set(parseLines(ended.stdout).flatMap(({ id, parentId }) => [id, parentId]));
  const processes: SessionEvent[][] = [];
  for (const event of Object.keys(files).flatMap((file) =>
    transcriptFile.test(file) ? eventsIn(files[file] ?? '') : [],
  )) {
    if (event.type === 'session.start' || event.type === 'session.resume') processes.push([]);
    processes.at(-1)?.push(event);
  }
  // A resumed process prints the last event of the one before as a parent.
  const own = processes.filter((events) =>
    events.some(({ id, type }) => type !== 'session.shutdown' && printed.has(id)),
  );
  return own.length > 0 ? own.flat() : null;
}
