import type { SavedText } from '../../../../support/files.js';
import {
  filterMap,
  isMap,
  type Json,
  type JsonObject,
  mapAt,
  mapValues,
  toList,
  unique,
} from '../../../../support/json.js';
import { cellPath } from '../../../shared/config/config-file.js';
import { asJson, copyOf } from '../../../shared/config/saved-json.js';
import { isOutside } from '../../../subject.js';
import { describingPart, onlyHooks } from '../inert/settings.js';
import type { JsonFile } from '../json-file.js';
import { marketplaceFile } from '../places.js';
import type { Configuration, SettingsFile } from '../survey.js';
import { isOfNoMarketplace, marketplaceKeys } from './enabled.js';
import {
  dependencyId,
  idInCell,
  isUnlisted,
  type Listing,
  localPrefix,
  type Marketplace,
  pluginListedAt,
  pluginWithId,
  withDependencies,
} from './marketplaces.js';
import { isManifest, type Plugin, pathKeys } from './survey.js';

// With consent or without, a cell knows only marketplaces that are folders of its own, and no entry, dependency or
// bundle in them leads elsewhere. So Claude Code has nothing to fetch.

/** These settings judge a marketplace by its source, and in a cell the source differs. */
export const sourcePolicies = ['strictKnownMarketplaces', 'allowedMarketplaces', 'blockedMarketplaces'];
const movesPlugins = /^(CLAUDE_CODE_(\w+_)?PLUGINS?(_\w+)?|FORCE_AUTOUPDATE_PLUGINS)$/;

export const marketplacesOf = ({ marketplace, plugins }: Configuration): Marketplace[] =>
  unique([marketplace, ...plugins.map(({ listing }) => listing?.marketplace)].flatMap((found) => found ?? []));

/** Makes the row files that `claude plugin marketplace add` would leave in a home. `folders` maps name -> folder. */
export function knownMarketplaces(folders: Record<string, string>): Record<string, SavedText> {
  const lastUpdated = '2026-01-01T00:00:00.000Z';
  const known = mapValues(folders, (path) => ({
    source: { source: 'directory', path },
    installLocation: path,
    lastUpdated,
  }));
  return { 'home/.claude/plugins/known_marketplaces.json': asJson(known) };
}

export function addedMarketplaces(survey: Configuration): Record<string, SavedText> {
  const folders = marketplacesOf(survey).map(({ nameInCell, prefix }) => [
    nameInCell,
    cellPath(survey, prefix).replace(/\/$/, ''),
  ]);
  return folders.length > 0 ? knownMarketplaces(Object.fromEntries(folders)) : {};
}

/** Gives `settings`, which is a file's value for the cell, those of the file's plugins that the cell holds. */
export function withLocalPlugins(
  settings: JsonObject,
  { value = {} }: SettingsFile,
  survey: Configuration,
): JsonObject {
  const enabled = survey.plugins.filter(({ enabledAt }) => enabledAt);
  const choices = Object.entries(mapAt(value.enabledPlugins)).flatMap(([id, choice]) => {
    const plugin = pluginWithId(id, enabled);
    if (!plugin?.listing) return isOfNoMarketplace(id) || choice === false ? [[id, choice]] : [];
    const needed = choice === false ? [] : withDependencies([plugin], enabled);
    return [
      ...needed.flatMap(({ listing }) => (listing ? [[idInCell(listing), true]] : [])),
      [idInCell(plugin.listing), choice],
    ];
  });
  const renamed = (configs: JsonObject) =>
    Object.entries(configs).map(([id, config]) => {
      const listing = pluginWithId(id, enabled)?.listing;
      return [listing ? idInCell(listing) : id, config];
    });
  const { env, pluginConfigs } = settings;
  return {
    ...filterMap(
      settings,
      (key, inner) => !sourcePolicies.includes(key) && !(marketplaceKeys.includes(key) && isMap(inner)),
    ),
    ...(isMap(env) && { env: filterMap(env, (name) => !movesPlugins.test(name)) }),
    ...(isMap(pluginConfigs) && { pluginConfigs: Object.fromEntries(renamed(pluginConfigs)) }),
    ...(isMap(value.enabledPlugins) && { enabledPlugins: Object.fromEntries(choices) }),
  };
}

export const isRemoteBundle = (item: Json): boolean => typeof item === 'string' && /^\w+:\/\//.test(item);

/**
 * Copies a manifest or a marketplace's entry without what would be fetched. Without programs, the copy only describes.
 */
export function declarationCopy(
  declared: JsonObject,
  plugin: Plugin,
  { plugins }: Configuration,
  withPrograms: boolean,
): JsonObject {
  const { dependencies, mcpServers } = declared;
  const siblings = plugins.filter(({ listing }) => listing && listing.marketplace === plugin.listing?.marketplace);
  // A sibling goes by its bare name, which holds under any name of the marketplace.
  const kept = (item: Json): Json[] => {
    const id = dependencyId(item, plugin);
    if (!pluginWithId(id, siblings) && !isUnlisted(id, plugin)) return [];
    const [name = ''] = id.split('@');
    return [isMap(item) ? { ...filterMap(item, (key) => key !== 'marketplace'), name } : name];
  };
  const servers = toList(mcpServers ?? []);
  const hasBundle = withPrograms && servers.some(isRemoteBundle);
  return {
    ...(withPrograms ? declared : inertPart(declared)),
    ...(hasBundle && { mcpServers: servers.filter((item) => !isRemoteBundle(item)) }),
    ...(dependencies !== undefined && {
      dependencies: Array.isArray(dependencies) ? dependencies.flatMap(kept) : 'not a list',
    }),
  };
}

/** A path of programs that lacks its `./` can stop the whole plugin, so one that leads nowhere stands in for it. */
function inertPart(declared: JsonObject): JsonObject {
  const isBare = (item: Json) => typeof item === 'string' && !item.startsWith('./') && !isRemoteBundle(item);
  const bare = filterMap(declared, (key, value) => pathKeys.includes(key) && toList(value).some(isBare));
  return {
    ...mapValues(bare, () => absentFile),
    ...filterMap(declared, (key) => ['homepage', 'repository', 'license'].includes(key)),
    ...describingPart(declared),
  };
}

/** No plugin has this file, so its absence is never reported as a fault. */
export const absentFile = '.probe-absent.json';

export type FileCopy = [file: string, text: SavedText];

/** The marketplaces' files, and stand-ins for those of their plugins' files that probe couldn't read. */
export const marketplaceCopies = (survey: Configuration, withPrograms: boolean): FileCopy[] => [
  ...survey.pluginFiles.flatMap((source) => standInFor(source, survey)),
  ...marketplacesOf(survey).map((marketplace): FileCopy => {
    const { source, prefix, nameInCell } = marketplace;
    const copy = source.isUnread
      ? asJson({ name: nameInCell, owner: { name: 'probe' }, plugins: [] })
      : copyOf(source, (value) => marketplaceCopy(value, marketplace, survey, withPrograms));
    return [prefix + marketplaceFile, copy];
  }),
];

/**
 * A file that is too large to be read becomes a valid one that declares nothing. An unparsable file stays unparsable.
 */
function standInFor(source: JsonFile, { hookFiles, serverFiles }: Configuration): FileCopy[] {
  const { file, plugin, isUnread, value } = source;
  // A .mcp.json beside the project's own files is judged as the project's.
  const listsServers = /(^|\/)\.lsp\.json$|\/\.mcp\.json$/.test(file);
  if (!isUnread) return !value && listsServers ? [[file, copyOf(source, () => ({}))]] : [];
  if (isManifest(source)) return [[file, asJson({ name: plugin?.name ?? '' })]];
  if (hookFiles.includes(source)) return [[file, asJson({ hooks: {} })]];
  if (serverFiles.includes(source)) return [[file, asJson({ mcpServers: {} })]];
  return [[file, asJson(file.endsWith('monitors.json') ? [] : {})]];
}

function marketplaceCopy(value: JsonObject, marketplace: Marketplace, survey: Configuration, withPrograms: boolean) {
  const { name, nameInCell, isInstalled } = marketplace;
  const { plugins, metadata } = value;
  const copyEntry = (entry: Json, index: number) =>
    isMap(entry) ? entryCopy({ marketplace, index, entry }, survey, withPrograms) : entry;
  const staysInside = (key: string, root: Json) => key !== 'pluginRoot' || !(isInstalled || leadsOut(String(root)));
  return {
    ...filterMap(value, (key) => ['name', 'owner', 'version', 'description', 'metadata', 'plugins'].includes(key)),
    ...(nameInCell !== name && { name: nameInCell }),
    ...(isMap(metadata) && { metadata: filterMap(metadata, staysInside) }),
    ...(Array.isArray(plugins) && { plugins: plugins.map(copyEntry) }),
    ...(isMap(plugins) && { plugins: {} }),
  };
}

const leadsOut = (written: string): boolean => isOutside(written) || /(^|[\\/])\.\.([\\/]|$)/.test(written);
const nowhere = './.probe-absent';
const labelKeys = ['source', 'strict', 'category', 'tags', 'homepage', 'repository', 'license'];

/** An entry that stands for no plugin of the cell keeps its place and its name, and leads nowhere. */
function entryCopy(listing: Listing, survey: Configuration, withPrograms: boolean): JsonObject {
  const { marketplace, entry } = listing;
  const { source, hooks } = entry;
  const plugin = pluginListedAt(listing, survey.plugins);
  if (!plugin) {
    // A source that is missing, or that starts wrongly, is invalid wherever it would lead.
    const isInvalid = !isMap(source) && !String(source).startsWith('./') && localPrefix(survey, listing) === undefined;
    const isJudged = isInvalid && marketplace === survey.marketplace;
    return { ...filterMap(entry, (key) => key === 'name'), source: isJudged ? 'no/such/source' : nowhere };
  }
  return {
    ...filterMap(entry, (key) => labelKeys.includes(key)),
    // Whether an entry has hooks, and in which form, decides whether it loads.
    ...(hooks !== undefined && { hooks: isMap(hooks) ? (onlyHooks({ hooks }).hooks ?? {}) : `${nowhere}.json` }),
    ...declarationCopy(entry, plugin, survey, withPrograms),
    ...(marketplace.isInstalled && { source: `./${plugin.prefix.slice(marketplace.prefix.length, -1)}` }),
  };
}
