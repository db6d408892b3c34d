import type { KeyPath } from '../../../core/edit.js';
import { isMap, type Json, type JsonObject, leavesOf, mapsIn } from '../../../support/json.js';
import { type ConfigFile, jsonLineOf, mapAt, stringsIn } from '../../config-file.js';
import { type DeclaredProgram, programKinds, serverCommand, withoutCredentials } from '../../declared-programs.js';
import { lineWith } from '../../lines.js';
import { isInHome } from '../../subject.js';
import type { Plugins } from './plugins.js';
import { tomlLineOf } from './toml-file.js';

/** Everything that Codex may start once the subject's files are whole. */
export function findPrograms(
  configs: ConfigFile[],
  hookFiles: ConfigFile[],
  { marketplace, plugins }: Plugins,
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

const lineOf = (source: ConfigFile, keys: KeyPath): number =>
  source.file.endsWith('.toml')
    ? tomlLineOf(
        source.text,
        keys.filter((key) => typeof key === 'string'),
      )
    : jsonLineOf(source, keys);

function hooksIn(source: ConfigFile, events: Json | undefined, keys: KeyPath): DeclaredProgram[] {
  return Object.entries(mapAt(events)).flatMap(([event, groups]) =>
    mapsIn(groups).flatMap(({ matcher, hooks }, group) =>
      mapsIn(hooks).flatMap((hook, index) => {
        const command = [hook.command, hook.server, hook.tool].flatMap(stringsIn).join(' ');
        if (command === '') return [];
        const isFound = source.file.endsWith('.toml') && source.text.includes(command);
        return {
          kind: programKinds.hook,
          name: matcher ? `${event}:${matcher}` : event,
          file: source.file,
          line: isFound
            ? lineWith(source.text, command)
            : lineOf(source, [...keys, event, group, 'hooks', index, 'command']),
          command,
        };
      }),
    ),
  );
}

function serversIn(source: ConfigFile, servers: Json | undefined, keys: KeyPath): DeclaredProgram[] {
  return Object.entries(mapAt(servers)).flatMap(([name, given]) => {
    if (!isMap(given)) return [];
    const server = isInHome(source.file) ? withoutCredentials(given) : given;
    return {
      kind: programKinds.server,
      name,
      file: source.file,
      line: lineOf(source, [...keys, name]),
      command: [serverCommand(server), ...stringsIn(server.http_headers_helper)].join('; '),
      isOff: server.enabled === false,
    };
  });
}

/** Any other setting of a project that names a program. Those of the home are never taken. */
function helpersIn(config: ConfigFile): DeclaredProgram[] {
  if (isInHome(config.file)) return [];
  return leavesOf(config.value ?? {})
    .filter(({ path }) => !/^(hooks|mcp_servers|tui)$/.test(path[0] ?? ''))
    .filter(
      ({ path, value }) =>
        /^notify$|command$|helper$|(node|zsh|shell)_path$/.test(path.at(-1) ?? '') && stringsIn(value).length > 0,
    )
    .map(({ path, value }) => ({
      kind: 'helper command',
      name: path.join('.'),
      file: config.file,
      line: lineOf(config, path),
      command: stringsIn(value).join(' '),
    }));
}
