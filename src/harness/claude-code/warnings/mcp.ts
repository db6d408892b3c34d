import type { Warning } from '../../../core/codes.js';
import type { Evidence } from '../../../facts/session.js';
import { isMap, type Json, type JsonObject, mapAt, mapsIn } from '../../../support/json.js';
import { clip } from '../../../support/text.js';
import { mcpFiles, parseSettings } from '../config/settings-files.js';
import { passesFlag, readsSource } from '../config/settings-layers.js';
import { makeWarning } from './make-warning.js';
import { firstLine, type Notices } from './notices.js';

type DeclaredServer = { name: string; file: string; config: Json };

/** Warns of servers that failed, and of entries and files that never became servers. */
export function findMcpFailures(notices: Notices, evidence: Evidence, init: JsonObject | undefined): Warning[] {
  const servers = mapsIn(init?.mcp_servers);
  const declared = declaredServers(evidence);
  const failed = findFailedServers(notices, servers, declared);
  const rejected = mapsIn(init?.mcp_server_errors).map(({ name, message }) => {
    const text = `The MCP server ${name} has an invalid entry: ${message}`;
    return makeWarning('mcp-failed', text, { subject: String(name), said: String(message) });
  });
  const files = notices.take(/^MCP config errors for (.*?): \[?(.*?)\]?$/).map(([, file = '', why]) => {
    // Some releases lose the whole file for one entry, and others only that entry.
    const lostAll = declared.every((entry) => entry.file !== file || servers.every(({ name }) => name !== entry.name));
    const text = `${lostAll ? 'No MCP server was loaded from' : 'An entry is invalid in'} ${file}: ${why}`;
    return makeWarning('mcp-failed', text, { file, said: why?.replace(/^"([^"]*)"$/, '$1') });
  });
  const seen = [...servers.map(({ name }) => name), ...rejected.map(({ subject }) => subject)];
  const unreported = declared.filter(({ file }) => files.every((warning) => warning.file !== file));
  if (files.length > 0) notices.take(/^MCP config is not valid JSON/);
  if (rejected.length > 0) notices.take(/^--mcp-config: \d+ entry warning/);
  return [...failed, ...rejected, ...files, ...(init ? findLostEntries(unreported, seen) : [])];
}

function findFailedServers(notices: Notices, servers: JsonObject[], declared: DeclaredServer[]): Warning[] {
  const stderr = notices.take(/^MCP server "(.*?)":? Server stderr: (.*)/s);
  const failures = notices.take(/^MCP server "(.*?)" Connection failed(?: \(\w+\))?: (.*)/);
  return servers.flatMap(({ name, status, source = 'project' }) => {
    const own = (lines: RegExpExecArray[]) => lines.flatMap(([, server, text = '']) => (server === name ? text : []));
    const failure = own(failures).at(-1);
    if (status !== 'failed' && (status !== 'pending' || failure === undefined)) return [];
    const entry = source === 'project' ? declared.find((server) => server.name === name) : undefined;
    const { cause, said } = causeOf(failure, own(stderr).join('\n'), entry?.config);
    const text = `The MCP server ${name}${entry ? ` of ${entry.file}` : ''} failed to start: ${cause}`;
    return makeWarning('mcp-failed', text, { file: entry?.file, subject: String(name), said });
  });
}

/** Warns of faulty entries that Claude Code dropped without a word. `seen` has the servers that it did name. */
function findLostEntries(declared: DeclaredServer[], seen: unknown[]): Warning[] {
  return declared.flatMap(({ name, file, config }) => {
    const fault = faultIn(config);
    if (!fault || seen.includes(name)) return [];
    const others = declared.filter((entry) => entry.file === file && entry.name !== name);
    const lostAll = others.length > 0 && others.every((entry) => !seen.includes(entry.name));
    const more = lostAll ? ". Nor did the file's other entries" : '';
    const text = `The entry ${name} of ${file} never became an MCP server: ${fault}${more}`;
    return makeWarning('mcp-failed', text, { file, subject: name });
  });
}

/** The project's servers, nearest file first. */
function declaredServers({ row, root, files }: Evidence): DeclaredServer[] {
  const isOff = ['--strict-mcp-config', '--bare', '--safe-mode'].some((flag) => passesFlag(row, flag));
  if (isOff || !readsSource(row, 'project')) return [];
  return mcpFiles(row, root).flatMap((file) => {
    const servers = parseSettings(files[file])?.mcpServers;
    return Object.entries(mapAt(servers)).map(([name, config]) => ({ name, file, config }));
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

/** Says why a server failed. `said` is Claude Code's message, or else the server's own line from the log. */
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
