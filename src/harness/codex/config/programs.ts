import type { KeyPath } from '../../../core/edit.js';
import { type Json, type JsonObject, leavesOf, mapAt, mapsIn, stringsIn } from '../../../support/json.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import {
  type DeclaredProgram,
  declareServers,
  programKinds,
  serverCommand,
} from '../../shared/config/declared-programs.js';
import { hookName } from '../../shared/config/survey.js';
import { isInHome } from '../../subject.js';
import { readHooks } from './hooks.js';
import type { CodexPlugins } from './plugins.js';
import { placeIn } from './toml-file.js';

/** Everything that Codex may start once the subject's files are whole. */
export function findPrograms(
  configs: ConfigFile[],
  hookFiles: ConfigFile[],
  { marketplace, plugins }: CodexPlugins,
): DeclaredProgram[] {
  const inline = (source: ConfigFile, map: JsonObject = {}, keys: KeyPath = []) => [
    ...[map.hooks].flat().flatMap((hooks) => hooksIn(source, mapAt(hooks).hooks ?? hooks, [...keys, 'hooks'])),
    ...serversIn(source, mapAt(map.mcpServers).mcpServers ?? map.mcpServers, [...keys, 'mcpServers']),
  ];
  return [
    ...configs.flatMap((config) => [
      ...hooksIn(config, config.value?.hooks, ['hooks']),
      ...serversIn(config, config.value?.mcp_servers, ['mcp_servers']),
      ...helpersIn(config),
    ]),
    ...[...hookFiles, ...plugins.flatMap(({ hooks }) => hooks)].flatMap((source) =>
      hooksIn(source, source.value?.hooks, ['hooks']),
    ),
    ...plugins.flatMap(({ servers, manifests, index }) => [
      ...servers.flatMap((source) => {
        const key = ['mcpServers', 'mcp_servers'].find((name) => source.value?.[name]);
        return key ? serversIn(source, source.value?.[key], [key]) : serversIn(source, source.value, []);
      }),
      ...manifests.flatMap((manifest) => inline(manifest, manifest.value)),
      ...(marketplace && index !== undefined
        ? inline(marketplace, mapsIn(marketplace.value?.plugins)[index], ['plugins', index])
        : []),
    ]),
  ];
}

const hooksIn = (source: ConfigFile, events: Json | undefined, keys: KeyPath): DeclaredProgram[] =>
  readHooks(source, events, keys).flatMap((hook) => {
    const { entry, at } = hook;
    const command = [entry.command, entry.server, entry.tool].flatMap(stringsIn).join(' ');
    return command === '' ? [] : { kind: programKinds.hook, name: hookName(hook), ...at, command };
  });

const serversIn = (source: ConfigFile, servers: Json | undefined, keys: KeyPath): DeclaredProgram[] =>
  declareServers(servers, (name) => placeIn(source, [...keys, name]), commandsOf);

const commandsOf = (server: JsonObject): string =>
  [serverCommand(server), ...stringsIn(server.http_headers_helper)].join('; ');

/** A project's other settings that name a program. The home's never reach the copy. */
function helpersIn(config: ConfigFile): DeclaredProgram[] {
  if (isInHome(config.file)) return [];
  return leavesOf(config.value ?? {}).flatMap(({ path, value }) => {
    const words = stringsIn(value);
    const namesProgram = /^notify$|command$|helper$|(node|zsh|shell)_path$/.test(path.at(-1) ?? '');
    if (!namesProgram || words.length === 0 || /^(hooks|mcp_servers|tui)$/.test(path[0] ?? '')) return [];
    return { kind: 'helper command', name: path.join('.'), ...placeIn(config, path), command: words.join(' ') };
  });
}
