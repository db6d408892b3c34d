import path from 'node:path';
import type { Warning } from '../../../core/codes.js';
import type { Row } from '../../../core/row.js';
import type { Evidence } from '../../../facts/session.js';
import { isMap, type Json, type JsonObject, mapsIn } from '../../../support/json.js';
import { clip } from '../../../support/text.js';
import { parseSettings, workingFolders } from '../config/settings-files.js';
import { passesFlag, readsSource } from './layers.js';
import { makeWarning } from './make-warning.js';
import { firstLine, type Notices } from './notices.js';

export const mcpFiles = (row: Row, root: string): string[] =>
  workingFolders(row, root).map((folder) => path.join(folder, '.mcp.json'));

/** Servers that failed, and entries and files that never became servers. */
export function findMcpFailures(notices: Notices, evidence: Evidence, init: JsonObject | undefined): Warning[] {
  const servers = mapsIn(init?.mcp_servers);
  const declared = declaredServers(evidence);
  const stderr = notices.take(/^MCP server "(.*?)":? Server stderr: (.*)/s);
  const failures = notices.take(/^MCP server "(.*?)" Connection failed(?: \(\w+\))?: (.*)/);

  const failed = servers
    .filter(
      ({ name, status }) => status === 'failed' || (status === 'pending' && failures.some((line) => line[1] === name)),
    )
    .map(({ name, source = 'project' }) => {
      const own = (matches: RegExpExecArray[]) =>
        matches.flatMap(([, server, text = '']) => (server === name ? text : []));
      const entry = source === 'project' ? declared.find((server) => server.name === name) : undefined;
      const { cause, said } = causeOf(own(failures).at(-1), own(stderr).join('\n'), entry?.config);
      const text = `The MCP server ${name}${entry ? ` of ${entry.file}` : ''} failed to start: ${cause}`;
      return makeWarning('mcp-failed', text, { file: entry?.file, subject: String(name), said });
    });
  const rejected = mapsIn(init?.mcp_server_errors).map(({ name, message }) =>
    makeWarning('mcp-failed', `The MCP server ${name} has an invalid entry: ${message}`, {
      subject: String(name),
      said: String(message),
    }),
  );
  const files = notices.take(/^MCP config errors for (.*?): \[?(.*?)\]?$/).flatMap(([, file = '', why]) => {
    // Some releases lose the whole file for one entry, and others only that entry.
    const lostAll = declared.every((entry) => entry.file !== file || servers.every(({ name }) => name !== entry.name));
    return makeWarning(
      'mcp-failed',
      `${lostAll ? 'No MCP server was loaded from' : 'An entry is invalid in'} ${file}: ${why}`,
      { file, said: why?.replace(/^"([^"]*)"$/, '$1') },
    );
  });
  const seen = [...servers.map(({ name }) => name), ...rejected.map(({ subject }) => subject)];
  const silent = declared.flatMap(({ name, file, config }) => {
    const fault = faultIn(config);
    if (!init || !fault || seen.includes(name) || files.some((warning) => warning.file === file)) return [];
    const others = declared.filter((entry) => entry.file === file && entry.name !== name);
    const lostAll = others.length > 0 && others.every((entry) => !seen.includes(entry.name));
    const text = `The entry ${name} of ${file} never became an MCP server: ${fault}`;
    return makeWarning('mcp-failed', lostAll ? `${text}. Nor did the file's other entries` : text, {
      file,
      subject: name,
    });
  });
  if (files.length > 0) notices.take(/^MCP config is not valid JSON/);
  if (rejected.length > 0) notices.take(/^--mcp-config: \d+ entry warning/);
  return [...failed, ...rejected, ...files, ...silent];
}

/** The project's servers, nearest file first. */
function declaredServers({ row, root, files }: Evidence): { name: string; file: string; config: Json }[] {
  const isOff = ['--strict-mcp-config', '--bare', '--safe-mode'].some((flag) => passesFlag(row, flag));
  if (isOff || !readsSource(row, 'project')) return [];
  return mcpFiles(row, root).flatMap((file) => {
    const servers = parseSettings(files[file])?.mcpServers;
    return Object.entries(isMap(servers) ? servers : {}).map(([name, config]) => ({ name, file, config }));
  });
}

function faultIn(config: Json): string | undefined {
  if (!isMap(config)) return 'it is not an object';
  const { type = 'stdio', command, url, args = [] } = config;
  if (!/^(stdio|sse|http|streamable-http|ws|sdk)$/.test(String(type))) return `its type, ${type}, is unknown`;
  if (type !== 'stdio') return typeof url === 'string' ? undefined : 'it has no url';
  if (typeof command !== 'string') return url ? 'it has a url and no type' : 'it has no command';
  return Array.isArray(args) && args.every((arg) => typeof arg === 'string')
    ? undefined
    : 'its args are not a list of strings';
}

/** Why a server failed, and the words behind that: Claude Code's, or the server's that it logged. */
function causeOf(
  failure: string | undefined,
  stderr: string,
  config: Json | undefined,
): { cause: string; said?: string } {
  if (failure && /timed out/i.test(failure)) return { cause: 'the connection timed out', said: failure };
  if (failure && !/Connection closed/.test(failure)) {
    const said = isMap(config) ? failure.replace('[redacted]', () => String(config.command)) : failure;
    return { cause: said, said };
  }
  const lines = stderr.trim().split('\n');
  const line = lines.findLast((text) => /^\s*[\w.]*(error|exception)\b.*:/i.test(text)) ?? lines.at(-1);
  if (!line)
    return { cause: failure ? 'it closed the connection without a word' : 'Claude Code gave no cause', said: failure };
  const said = clip(firstLine(line), 300);
  return { cause: said, said };
}
