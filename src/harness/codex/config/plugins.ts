import path from 'node:path';
import { type JsonObject, mapAt, mapsIn, stringsIn, unique } from '../../../support/json.js';
import { type ConfigFile, readJsonFile } from '../../shared/config/config-file.js';
import { isFileIn } from '../../shared/config/survey.js';
import { isOutside, namesIn, prefixesUp, resolveFrom, type Subject, statIn } from '../../subject.js';

export const marketplaceFile = '.agents/plugins/marketplace.json';
export const pluginCache = '~/.codex/plugins/cache';

/** The marketplace that probe makes for a plugin that none lists. */
export const ownMarketplace = 'inspected';

const manifestNames = [
  '.codex-plugin/plugin.json',
  '.claude-plugin/plugin.json',
  '.cursor-plugin/plugin.json',
  'plugin.json',
];

export interface CodexPlugin {
  name: string;
  marketplace: string;
  folder: string;
  /** The plugin's index in the repository's marketplace, if that lists it. */
  index?: number;
  /** Set if the plugin is installed in the home. */
  isInstalled?: boolean;
  manifests: ConfigFile[];
  hooks: ConfigFile[];
  servers: ConfigFile[];
}

export interface CodexPlugins {
  marketplace?: ConfigFile & { root: string };
  plugins: CodexPlugin[];
  /** The ids of the plugins that would have to be fetched, or that nobody may install. */
  unloadedPlugins: string[];
}

/** The path that a marketplace's entry names. `undefined` if the plugin would have to be fetched. */
export function localSource({ source }: JsonObject): string | undefined {
  const written = typeof source === 'string' ? source : mapAt(source).source === 'local' && mapAt(source).path;
  return typeof written === 'string' && !/^(\w[\w+.-]*:|git@)/.test(written) ? written : undefined;
}

export function surveyPlugins(subject: Subject, configs: ConfigFile[]): CodexPlugins {
  const prefix = prefixesUp(subject).find((up) => isFileIn(subject, up + marketplaceFile));
  const marketplace =
    prefix === undefined ? undefined : { ...readJsonFile(subject, prefix + marketplaceFile), root: prefix || '.' };
  const market = String(marketplace?.value?.name ?? '');
  const plugins: CodexPlugin[] = [];
  const unloadedPlugins: string[] = [];
  for (const [index, entry] of mapsIn(marketplace?.value?.plugins).entries()) {
    const name = String(entry.name);
    const source = localSource(entry);
    const isAvailable = mapAt(entry.policy).installation !== 'NOT_AVAILABLE';
    if (source === undefined || !isAvailable) unloadedPlugins.push(`${name}@${market}`);
    else {
      const folder = resolveFrom(subject, marketplace?.root ?? '.', `./${source}`);
      plugins.push({ name, marketplace: market, index, ...readPlugin(subject, folder, entry) });
    }
  }
  // The inspected folder may itself be a plugin that no marketplace lists.
  if (statIn(subject, '.codex-plugin/plugin.json') && plugins.every(({ folder }) => folder !== '.')) {
    const own = readPlugin(subject, '.');
    const [name = 'plugin'] = stringsIn(own.manifests[0]?.value?.name);
    plugins.push({ name, marketplace: ownMarketplace, ...own });
  }
  // Any other plugin that the settings enable is looked up in the home's cache.
  const settings: JsonObject = Object.assign({}, ...configs.map(({ value }) => mapAt(value?.plugins)));
  for (const [id, entry] of Object.entries(settings)) {
    const [name = '', from = ''] = id.split('@');
    if (mapAt(entry).enabled === false || plugins.some((plugin) => plugin.name === name && plugin.marketplace === from))
      continue;
    const folder = `${pluginCache}/${from}/${name}`;
    const versions = /^[\w-][\w.-]*@[\w-][\w.-]*$/.test(id) ? namesIn(subject, folder) : [];
    if (versions.length === 0) unloadedPlugins.push(id);
    for (const version of versions)
      plugins.push({ name, marketplace: from, isInstalled: true, ...readPlugin(subject, `${folder}/${version}`) });
  }
  return { marketplace, plugins, unloadedPlugins };
}

function readPlugin(subject: Subject, folder: string, entry: JsonObject = {}) {
  const read = (names: string[]) => {
    const inside = names.filter((name) => !isOutside(path.posix.normalize(name)));
    const files = unique(inside.map((name) => resolveFrom(subject, folder, `./${name}`)));
    return files.filter((file) => isFileIn(subject, file)).map((file) => readJsonFile(subject, file));
  };
  const manifests = read(manifestNames);
  const named = (key: string) =>
    [entry, ...manifests.map(({ value }) => value)].flatMap((map) => stringsIn(map?.[key]));
  return {
    folder,
    manifests,
    hooks: read(['hooks/hooks.json', ...named('hooks')]),
    servers: read(['.mcp.json', 'mcp.json', ...named('mcpServers')]),
  };
}
