import path from 'node:path';
import { type Warning, warning } from '../../../core/codes.js';
import { type JsonObject, mapsIn } from '../../../support/json.js';
import type { Server } from '../config/servers.js';
import { dataOf, type SessionEvent } from '../read/events.js';
import { quoting } from './notices.js';

/** Server name -> the last that the events said of it. */
export const serverStates = (events: SessionEvent[]): Map<string, JsonObject> =>
  new Map(
    events.flatMap((event): [string, JsonObject][] => [
      ...dataOf([event], 'session.mcp_servers_loaded')
        .flatMap(({ servers }) => mapsIn(servers))
        .map((server): [string, JsonObject] => [String(server.name), server]),
      ...dataOf([event], 'session.mcp_server_status_changed').map((data): [string, JsonObject] => [
        String(data.serverName),
        data,
      ]),
    ]),
  );

/** The servers that Copilot refused or could not start. The last of `declared` with a name is the one that it took. */
export function findFailedServers(states: Map<string, JsonObject>, declared: Server[], log: string): Warning[] {
  const failed = (subject: string, said: string, file?: string) => {
    const server = declared.findLast(({ name, at }) => name === subject && (file ?? at.file) === at.file);
    return quoting('mcp-failed', `The MCP server ${subject} did not start`, said, { file, ...server?.at, subject });
  };
  return [
    ...[...log.matchAll(/Skipping invalid MCP server "(.+?)" in (.+?\.json): (.+)/g)].map(
      ([, name = '', file, said = '']) => failed(name, said, file),
    ),
    ...[...states]
      .filter(([, { status }]) => status === 'failed' || status === 'needs-auth')
      .map(([name, { error, status }]) => failed(name, String(error ?? status))),
  ];
}

/** The servers of files that Copilot doesn't read, unless it knows a server of that name. */
export const findUnreadServers = (unread: Server[], known: string[]): Warning[] =>
  unread
    .filter(({ name }) => !known.includes(name))
    .map(({ name, at }) => {
      const where = path.basename(path.dirname(at.file)) === '.github' ? ' where there is a .mcp.json' : '';
      const suggestion = 'Move it into mcpServers in .mcp.json.';
      return {
        ...warning('mcp-failed', `The MCP server ${name} did not start: Copilot CLI doesn't read ${at.file}${where}.`),
        ...{ ...at, subject: name, suggestion },
      };
    });
