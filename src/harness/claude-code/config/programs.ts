import type { KeyPath } from '../../../core/edit.js';
import type { Program } from '../../../core/inspection.js';
import { filterMap, isMap, type Json, toList } from '../../../support/json.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { isInHome } from '../../subject.js';
import { commandOf } from './declared.js';
import type { Definition } from './definitions.js';
import { serverWithoutCredentials, withoutCredentials } from './home.js';
import { describingPart, inertSettings, loadingSettings, namesProgram, switchVariable } from './inert/settings.js';
import type { JsonFile } from './json-file.js';
import { isRemoteBundle } from './plugins/copies.js';
import { marketplaceKeys } from './plugins/enabled.js';
import { isBundle, isManifest, marketplaceEntriesOf, otherProgramFiles } from './plugins/survey.js';
import type { Configuration } from './survey.js';

/** Lists what would run with the user's consent. */
export function listPrograms(configuration: Configuration): Program[] {
  const { hooks, servers, settings, pluginFiles, plugins } = configuration;
  return [
    ...hooks.map(({ event, action, commandAt }) => ({ kind: `${event} hook`, ...commandAt, command: action })),
    ...servers.flatMap((server) => {
      const { file, line, config } = server;
      const run = isInHome(file) && !server.source.plugin ? serverWithoutCredentials(config) : config;
      const helper = run.headersHelper ? [String(run.headersHelper)] : [];
      const commands = [commandOf({ ...server, config: run }), ...helper];
      return commands.map((command) => ({ kind: 'MCP server', file, line, command }));
    }),
    ...settings.flatMap(programsInSettings),
    ...[...pluginFiles, ...marketplaceEntriesOf(plugins)].flatMap(otherPluginPrograms),
    ...mainAgents(configuration),
  ];
}

/** Every value that is no list or map, with the keys that lead to it. */
const scalarsOf = (value: Json, path: KeyPath = []): { path: KeyPath; value: Json }[] =>
  Array.isArray(value) || isMap(value)
    ? Object.entries(value).flatMap(([key, inner]) =>
        scalarsOf(inner, [...path, Array.isArray(value) ? Number(key) : key]),
      )
    : [{ path, value }];

const lastKey = (path: KeyPath): string => path.findLast((key) => typeof key === 'string') ?? '';

function programsInSettings({ file, value: written = {}, lineOf }: JsonFile): Program[] {
  const settings = isInHome(file) ? withoutCredentials(written) : written;
  // What an enabled plugin runs is listed from its own files.
  const listedElsewhere = ['hooks', 'enabledPlugins', ...marketplaceKeys];
  const others = filterMap(settings, (key) => !listedElsewhere.includes(key) && !inertSettings.includes(key));
  return scalarsOf(others).flatMap(({ path, value }) => {
    const [top = '', name = ''] = path.map(String);
    // A variable's value may be a secret, and this list is printed.
    if (top === 'env')
      return switchVariable.test(name) ? [] : { kind: 'variable', file, line: lineOf(path), command: name };
    const isProgram =
      loadingSettings.includes(top) ||
      (typeof value === 'string' && namesProgram.test(lastKey(path)) && lastKey(path) !== 'excludedCommands');
    return isProgram ? { kind: 'setting', file, line: lineOf(path), command: `${path.join('.')}: ${value}` } : [];
  });
}

/** Manifest keys that only tell people about the plugin, and those whose programs are listed by themselves. */
const listedOrInert =
  /^(\$schema|displayName|homepage|repository|license|category|tags|icon|userConfig|source|dependencies|hooks|mcpServers)$/;

/** Any other key of a manifest may start a program, as `lspServers` and `experimental.monitors` do. */
function otherPluginPrograms(source: JsonFile): Program[] {
  const { file, value, text, lineOf, plugin } = source;
  const entry = (line: number, command: string) => ({ kind: 'plugin program', file, line, command });
  const declares = isManifest(source) || source.isPart;
  const modules = [['modules'], ['hooks', 'modules']].flatMap((keys) =>
    [valueAt(value, keys) ?? []].flat().map((name) => entry(lineOf(keys), `modules: ${name}`)),
  );
  if (!declares && !(plugin && otherProgramFiles(plugin).includes(file.slice(plugin.prefix.length)))) return modules;
  if (!value) return declares ? [] : [entry(1, text.replace(/\s+/g, ' ').trim())];
  const described = declares ? describingPart(value) : {};
  const bundles = toList(value.mcpServers ?? []).filter((item) => isBundle(String(item)) && !isRemoteBundle(item));
  return [
    ...modules,
    ...bundles.map((name) => entry(lineOf(['mcpServers']), `the MCP server in the bundle ${name}`)),
    ...Object.entries(value)
      .filter(([key]) => !declares || !(key in described || listedOrInert.test(key) || key === 'modules'))
      .filter(([, inner]) => typeof inner === 'object' || typeof inner === 'string')
      .map(([key, inner]) => entry(lineOf([key]), `${key}: ${JSON.stringify(inner)}`)),
  ];
}

/** An agent that a setting makes the main thread starts its own hooks and servers, and those of its skills. */
function mainAgents({ definitions, settings, pluginFiles }: Configuration): Program[] {
  const chosen = [...settings, ...pluginFiles].flatMap(({ value }) => (value?.agent ? String(value.agent) : []));
  const isChosen = (name: string) => chosen.some((other) => `:${name}`.endsWith(`:${other}`));
  return definitions.filter(({ kind, names }) => kind === 'agent' && names.some(isChosen)).flatMap(agentPrograms);
}

/** Lists the programs that start with an agent. */
export const agentPrograms = ({ file, lineOf, values }: Definition): Program[] =>
  ['hooks', 'mcpServers', 'skills', 'initialPrompt']
    .filter((key) => values[key])
    .map((key) => ({ kind: 'agent', file, line: lineOf(key), command: `${key}: ${JSON.stringify(values[key])}` }));
