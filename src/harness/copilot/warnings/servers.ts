import path from 'node:path';
import { type Warning, warning } from '../../../core/codes.js';
import type { JsonObject } from '../../../support/json.js';
import type { CopilotServer } from '../config/servers.js';
import { quoteAsWarning } from './notices.js';

/** The servers that Copilot refused or could not start. The last of `declared` with a name is the one that it took. */
export function findFailedServers(states: Map<string, JsonObject>, declared: CopilotServer[], log: string): Warning[] {
  const failed = (subject: string, said: string, file?: string) => {
    const server = declared.findLast(({ name, at }) => name === subject && (file ?? at.file) === at.file);
    return quoteAsWarning('mcp-failed', `The MCP server ${subject} did not start`, said, {
      file,
      ...server?.at,
      subject,
    });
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
export const findUnreadServers = (unread: CopilotServer[], known: string[]): Warning[] =>
  unread
    .filter(({ name }) => !known.includes(name))
    .map(({ name, at }) => {
      const where = path.basename(path.dirname(at.file)) === '.github' ? ' where there is a .mcp.json' : '';
      const message = `The MCP server ${name} did not start: Copilot CLI doesn't read ${at.file}${where}.`;
      const suggestion = 'Move it into mcpServers in .mcp.json.';
      return { ...warning('mcp-failed', message), ...at, subject: name, suggestion };
    });
