import type { Inventory } from '../../../facts/session.js';
import { decodeMessage } from '../../../protocol/anthropic-messages/decode.js';
import type { Message } from '../../../protocol/request.js';
import { isMap, type Json, type JsonObject, mapsIn, parseLines } from '../../../support/json.js';

export interface Events {
  /** Names from the init event; `null` where it has no such list. */
  skills: string[] | null;
  plugins: string[] | null;
  pluginErrors: string[] | null;
  agents: string[] | null;
  /** MCP server -> status. */
  servers: Record<string, string | null>;
  reply: string | null;
  /** The init event. For a terminal session, probe builds one that has only the MCP servers. */
  init?: JsonObject;
  inventory: Omit<Inventory, 'dormant'>;
  /** Plugin name -> where it was loaded from. */
  pluginFolders: Record<string, string>;
  tools: string[];
  /** The main thread's messages. */
  messages: Message[];
  deniedCalls: Set<string>;
  /** Call id -> what the harness notes beside its result. */
  callNotes: Map<string, JsonObject>;
  /** The calls that a terminal asked about because auto mode got no verdict. Print mode says so in `callNotes`. */
  unjudgedCalls: string[];
  /** The number of compactions. `null` if one succeeded and left no boundary event. */
  compactions: number | null;
  hookOutputs: { name: string; output: string }[];
  all: JsonObject[];
  /** The result events: one for each prompt, and more when background agents report back. */
  results: JsonObject[];
}

/** Reads the `stream-json` output. With `listsPluginErrors`, an init event that lists no plugin errors means none. */
export function readEvents(stdout: string, listsPluginErrors: boolean): Events {
  const events = parseLines(stdout);
  const init = events.find(({ type, subtype }) => type === 'system' && subtype === 'init');
  const results = events.filter(({ type }) => type === 'result');
  const pluginErrors = mapsIn(init?.plugin_errors);
  const servers = mapsIn(init?.mcp_servers);
  const plugins = mapsIn(init?.plugins);
  const registered = namesIn(init?.skills);
  const denials = [
    ...results.flatMap((result) => mapsIn(result.permission_denials)),
    ...events.filter(({ subtype }) => subtype === 'permission_denied'),
  ];
  const reply = results.findLast(({ result }) => result)?.result ?? results.at(-1)?.result;
  const boundaries = events.filter(
    ({ subtype, parent_tool_use_id }) => subtype === 'compact_boundary' && !parent_tool_use_id,
  );
  const hasCompacted = events.some(({ compact_result }) => compact_result === 'success');
  return {
    skills: registered,
    plugins: namesIn(init?.plugins),
    pluginErrors: init && listsPluginErrors ? pluginErrors.map(({ type }) => String(type)) : null,
    agents: namesIn(init?.agents),
    servers: Object.fromEntries(servers.map(({ name, status }) => [name, typeof status === 'string' ? status : null])),
    reply: typeof reply === 'string' ? reply : null,
    init,
    inventory: {
      names: [...(registered ?? []), ...(namesIn(init?.slash_commands) ?? [])],
      plugins: Object.fromEntries(plugins.map(({ name, source }) => [name, source ?? `${name}@inline`])),
    },
    pluginFolders: Object.fromEntries(plugins.map(({ name, path }) => [name, String(path)])),
    tools: namesIn(init?.tools) ?? [],
    messages: events.flatMap(({ message, parent_tool_use_id }) =>
      isMap(message) && !parent_tool_use_id ? decodeMessage(message) : [],
    ),
    deniedCalls: new Set(denials.map(({ tool_use_id }) => String(tool_use_id))),
    callNotes: new Map(
      events.flatMap(({ tool_result_meta }) => mapsIn(tool_result_meta)).map((note) => [String(note.id), note]),
    ),
    unjudgedCalls: [],
    compactions: hasCompacted && boundaries.length === 0 ? null : boundaries.length,
    hookOutputs: events.flatMap(({ hook_name, stdout }) =>
      hook_name && stdout ? { name: String(hook_name), output: String(stdout) } : [],
    ),
    all: events,
    results,
  };
}

function namesIn(list: Json | undefined): string[] | null {
  if (!Array.isArray(list)) return null;
  const names = list.map((item) => (isMap(item) ? item.name : item));
  return names.every((name) => typeof name === 'string') ? names : null;
}
