import path from 'node:path';
import type { KeyPath } from '../../../core/edit.js';
import { filterMap, isMap, type Json, mapAt, stringsIn } from '../../../support/json.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import type { CodexPlugin } from './plugins.js';

// A plugin may also hold the manifests, hooks and servers of other harnesses. Codex reads only its first manifest.

/** A map of hook events, or of servers, and where it is written. */
export interface Declaration {
  source: ConfigFile;
  keys: KeyPath;
  value: Json | undefined;
}

export const declaredUnder = (source: ConfigFile, key: string): Declaration => ({
  source,
  keys: [key],
  value: source.value?.[key],
});

/** Hooks in a manifest count only in the form of a whole hooks file, or of a list of such files. */
function inlineHooks({ manifests: [source] }: CodexPlugin): Declaration[] {
  if (!source) return [];
  const written = source.value?.hooks;
  return [written].flat().flatMap((part, index) => {
    const keys = Array.isArray(written) ? ['hooks', index, 'hooks'] : ['hooks', 'hooks'];
    return isMap(part) && isMap(part.hooks) ? { source, keys, value: part.hooks } : [];
  });
}

/** The files that the manifest names. hooks/hooks.json counts only if the manifest gives no hooks. */
export function loadedHookFiles(plugin: CodexPlugin): ConfigFile[] {
  const named = stringsIn(plugin.manifests[0]?.value?.hooks);
  const names = named.length + inlineHooks(plugin).length > 0 ? named : ['hooks/hooks.json'];
  return plugin.hooks.filter(({ file }) => names.some((name) => path.posix.join(plugin.folder, name) === file));
}

export const loadedHooks = (plugin: CodexPlugin): Declaration[] => [
  ...loadedHookFiles(plugin).map((source) => declaredUnder(source, 'hooks')),
  ...inlineHooks(plugin),
];

export const loadedServers = ({ servers, manifests: [manifest] }: CodexPlugin): Declaration[] =>
  [
    ...servers.map((source) => ({ source, keys: [], value: source.value })),
    ...(manifest ? [declaredUnder(manifest, 'mcpServers')] : []),
  ].map(unwrapServers);

/** Servers stand under `mcpServers`, or in a bare map beside keys that are no servers. */
function unwrapServers({ source, keys, value }: Declaration): Declaration {
  const map = mapAt(value);
  if (map.mcpServers) return { source, keys: [...keys, 'mcpServers'], value: map.mcpServers };
  return {
    source,
    keys,
    value: filterMap(map, (_name, server) => isMap(server) && ('command' in server || 'url' in server)),
  };
}
