import type { KeyPath } from '../../../core/edit.js';
import { isMap, type Json, type JsonObject, leavesOf, mapAt, mapsIn, stringsIn } from '../../../support/json.js';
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
import type { CodexPlugin, CodexPlugins } from './plugins.js';
import { placeIn } from './toml-file.js';

/** A map of hook events, or of servers, and where it is written. */
export interface Declaration {
  kind: 'hooks' | 'servers';
  source: ConfigFile;
  keys: KeyPath;
  value: Json | undefined;
  /** The folder of the plugin that it belongs to. */
  folder?: string;
}

export const declarationsOfConfig = (source: ConfigFile): Declaration[] => [
  hooksOfFile(source),
  { kind: 'servers', source, keys: ['mcp_servers'], value: source.value?.mcp_servers },
];

/** The declarations outside config.toml. A plugin may put its own in its manifest or its marketplace's entry. */
export function otherDeclarations(hookFiles: ConfigFile[], { marketplace, plugins }: CodexPlugins): Declaration[] {
  const ofPlugins = (list: (plugin: CodexPlugin) => Declaration[]) =>
    plugins.flatMap((plugin) => list(plugin).map((one) => ({ ...one, folder: plugin.folder })));
  return [
    ...hookFiles.map(hooksOfFile),
    ...ofPlugins(({ hooks }) => hooks.map(hooksOfFile)),
    ...ofPlugins(({ servers, manifests, index }) => [
      ...servers.map(serversOfFile),
      ...manifests.flatMap((manifest) => inline(manifest, manifest.value)),
      ...(marketplace && index !== undefined
        ? inline(marketplace, mapsIn(marketplace.value?.plugins)[index], ['plugins', index])
        : []),
    ]),
  ];
}

/** Everything that Codex may start once the subject's files are whole. */
export const findPrograms = (
  configs: ConfigFile[],
  hookFiles: ConfigFile[],
  plugins: CodexPlugins,
): DeclaredProgram[] => [
  ...configs.flatMap((config) => [...declarationsOfConfig(config).flatMap(programsIn), ...helpersIn(config)]),
  ...otherDeclarations(hookFiles, plugins).flatMap(programsIn),
];

const hooksOfFile = (source: ConfigFile): Declaration => ({
  kind: 'hooks',
  source,
  keys: ['hooks'],
  value: source.value?.hooks,
});

function serversOfFile(source: ConfigFile): Declaration {
  const key = ['mcpServers', 'mcp_servers'].find((name) => source.value?.[name]);
  return { kind: 'servers', source, keys: key ? [key] : [], value: key ? source.value?.[key] : source.value };
}

const inline = (source: ConfigFile, { hooks, mcpServers }: JsonObject = {}, above: KeyPath = []): Declaration[] => [
  ...[hooks]
    .flat()
    .filter(isMap)
    .map((map): Declaration => ({ kind: 'hooks', source, keys: [...above, 'hooks'], value: map.hooks ?? map })),
  { kind: 'servers', source, keys: [...above, 'mcpServers'], value: mapAt(mcpServers).mcpServers ?? mcpServers },
];

function programsIn({ kind, source, keys, value }: Declaration): DeclaredProgram[] {
  if (kind === 'servers') return declareServers(value, (name) => placeIn(source, [...keys, name]), commandsOf);
  return readHooks(source, value, keys).flatMap((hook) => {
    const { entry, at } = hook;
    const command = [entry.command, entry.server, entry.tool].flatMap(stringsIn).join(' ');
    return command === '' ? [] : { kind: programKinds.hook, name: hookName(hook), ...at, command };
  });
}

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
