import type { Facts } from '../../core/fact.js';
import { type Message, toMessage } from '../../protocol/request.js';
import { isMap, type Json, type JsonObject, mapsIn, parseLines } from '../../support/json.js';
import type { Inventory } from '../harness.js';

export interface Events {
  facts: Facts;
  hasInit: boolean;
  warnings: string[];
  inventory: Omit<Inventory, 'dormant'>;
  /** Plugin name -> where it was loaded from. */
  pluginFolders: Record<string, string>;
  registered: string[];
  tools: string[];
  /** The main thread's messages. */
  messages: Message[];
  deniedCalls: Set<string>;
  /** One for each prompt, and more when background agents report back. */
  results: JsonObject[];
}

/** Reads the `stream-json` output. `listsPluginErrors` says whether this version's silence about them means none. */
export function readEvents(stdout: string, listsPluginErrors: boolean): Events {
  const events = parseLines(stdout);
  const init = events.find(({ type, subtype }) => type === 'system' && subtype === 'init');
  const results = events.filter(({ type }) => type === 'result');
  const pluginErrors = mapsIn(init?.plugin_errors);
  const servers = mapsIn(init?.mcp_servers);
  const registered = namesIn(init?.skills);
  const denials = [
    ...results.flatMap((result) => mapsIn(result.permission_denials)),
    ...events.filter(({ subtype }) => subtype === 'permission_denied'),
  ];
  const reply = results.findLast(({ result }) => result)?.result ?? results.at(-1)?.result;
  return {
    facts: {
      'skills.registered': registered,
      'plugins.loaded': namesIn(init?.plugins),
      'plugins.errors': init && listsPluginErrors ? pluginErrors.map(({ type }) => String(type)) : null,
      agents: namesIn(init?.agents),
      ...Object.fromEntries(
        servers.map(({ name, status }) => [`mcp.${name}`, typeof status === 'string' ? status : null]),
      ),
      reply: typeof reply === 'string' ? reply : null,
    },
    hasInit: init !== undefined,
    warnings: [
      ...pluginErrors.map(
        ({ plugin, type, message }) => `The plugin ${plugin} failed (${type}): ${String(message).replace(/\.$/, '')}.`,
      ),
      ...servers
        .filter(({ status }) => status === 'failed')
        .map(({ name }) => `The MCP server ${name} failed to start.`),
    ],
    inventory: {
      names: [...(registered ?? []), ...(namesIn(init?.slash_commands) ?? [])],
      plugins: Object.fromEntries(mapsIn(init?.plugins).map(({ name, source }) => [name, source ?? `${name}@inline`])),
    },
    pluginFolders: Object.fromEntries(mapsIn(init?.plugins).map(({ name, path }) => [name, String(path)])),
    registered: registered ?? [],
    tools: namesIn(init?.tools) ?? [],
    messages: events.flatMap(({ message, parent_tool_use_id }) =>
      isMap(message) && !parent_tool_use_id ? toMessage(message) : [],
    ),
    deniedCalls: new Set(denials.map(({ tool_use_id }) => String(tool_use_id))),
    results,
  };
}

function namesIn(list: Json | undefined): string[] | null {
  if (!Array.isArray(list)) return null;
  const names = list.map((item) => (isMap(item) ? item.name : item));
  return names.every((name) => typeof name === 'string') ? names : null;
}
