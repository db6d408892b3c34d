import path from 'node:path';
import type { Place } from '../../../../core/inspection.js';
import { indexedMaps, isMap, type JsonObject, stringsIn, unique } from '../../../../support/json.js';
import { readJson } from '../../../shared/config/saved-json.js';
import { namesIn, pathInRepository, prefixesUp, type Subject, spell } from '../../../subject.js';
import type { JsonFile } from '../json-file.js';
import { manifestFile } from '../places.js';
import { declaredUnder, type Listing, listingsIn, localPrefix, type Marketplace } from './marketplaces.js';

export interface Plugin {
  name: string;
  /** The plugin's folder, with a closing slash. It is empty for the inspected folder itself. */
  prefix: string;
  manifest: JsonObject;
  /** Whether the plugin has no manifest file, so that a marketplace's entry or probe describes it. */
  isUnwritten: boolean;
  /** The plugin's entry, if a marketplace lists it. */
  listing?: Listing;
  /** The setting that enables this plugin, or that enables a plugin which depends on it. */
  enabledAt?: Place;
}

/** Whether a file lies under a prefix. The empty prefix is the inspected folder. */
export const isUnder = (prefix: string, file: string): boolean =>
  file.startsWith(prefix) &&
  !/^(\.\.\/|\/)/.test(file.slice(prefix.length)) &&
  (prefix !== '' || !file.startsWith('~/'));

export function readPlugin(subject: Subject, present: Set<string>, prefix: string, listing?: Listing): Plugin {
  const isUnwritten = listing !== undefined && !present.has(prefix + manifestFile);
  const manifest = isUnwritten ? listing.entry : (readJson(subject, prefix + manifestFile).value ?? {});
  const folder = path.basename(path.join('workspace', subject.start, prefix));
  return { name: String(manifest.name ?? folder), prefix, manifest, isUnwritten, listing };
}

/** The plugin that the inspected folder is, and those that lie in it if it is a marketplace. */
export function findPlugins(subject: Subject, present: Set<string>, marketplace: Marketplace | undefined): Plugin[] {
  const listed = (marketplace ? listingsIn(marketplace) : []).flatMap((listing) => {
    const prefix = localPrefix(subject, listing);
    const hasFiles = prefix !== undefined && subject.files.some((file) => isUnder(prefix, file));
    return hasFiles ? readPlugin(subject, present, prefix, listing) : [];
  });
  if (listed.some(({ prefix }) => prefix === '')) return listed;
  if (present.has(manifestFile)) return [readPlugin(subject, present, ''), ...listed];

  const isProject = marketplace || subject.files.some((file) => /^(\.claude\/|CLAUDE\.md$)/.test(file));
  const looksLikePlugin = subject.files.some((file) => /^(skills\/[^/]+\/)?SKILL\.md$/.test(file));
  const name = subject.name.replace(/[^\w-]/g, '-');
  return !isProject && looksLikePlugin ? [{ name, prefix: '', manifest: { name }, isUnwritten: true }] : listed;
}

/**
 * Finds the manifests among the project's skills on disk, because the list of files doesn't follow a link that loops.
 */
const manifestsAmongSkills = (subject: Subject, present: Set<string>): string[] =>
  prefixesUp(subject)
    .map((prefix) => `${prefix}.claude/skills`)
    .flatMap((folder) => namesIn(subject, folder).map((name) => `${folder}/${name}/${manifestFile}`))
    .filter((file) => isPresent(subject, present, file));

/** A plugin that lies among the skills of the project or the home is loaded with them, and its programs run too. */
export const skillFolderPlugins = (subject: Subject, files: string[], known: Plugin[]): Plugin[] =>
  unique([...files, ...manifestsAmongSkills(subject, new Set(files))])
    .filter((file) => /^(~\/|(\.\.\/)*)\.claude\/skills\//.test(file) && file.endsWith(`/${manifestFile}`))
    .map((file): Plugin => {
      const prefix = file.slice(0, -manifestFile.length);
      const manifest = readJson(subject, file).value ?? {};
      return { name: String(manifest.name ?? path.basename(prefix)), prefix, manifest, isUnwritten: false };
    })
    .filter(({ prefix }) => known.every((plugin) => plugin.prefix !== prefix));

/** The paths that a plugin's manifest and its marketplace's entry give under a key. */
export const pathsUnder = (plugin: Plugin, ...keys: string[]): string[] =>
  unique(stringsIn(declaredUnder(plugin, ...keys)).map((written) => path.posix.join('.', written).replace(/\/$/, '')));

/** The keys under which a manifest or an entry gives paths. */
export const pathKeys = ['skills', 'commands', 'agents', 'outputStyles', 'hooks', 'mcpServers', 'lspServers'];

export const isBundle = (name: string): boolean => /\.(mcpb|dxt)$/.test(name);

/** The files in which a plugin can declare `key`: the usual one, the manifest, and those that the manifest names. */
const namesDeclaring = (plugin: Plugin, key: string, usual: string): string[] =>
  unique([usual, manifestFile, ...pathsUnder(plugin, key).filter((name) => !isBundle(name))]);
const hookNames = (plugin: Plugin) => namesDeclaring(plugin, 'hooks', 'hooks/hooks.json');
const serverNames = (plugin: Plugin) => namesDeclaring(plugin, 'mcpServers', '.mcp.json');

/** A plugin's files that name programs other than hooks and MCP servers. */
export const otherProgramFiles = (plugin: Plugin): string[] => [
  ...['.lsp.json', 'monitors/monitors.json', 'settings.json'],
  ...[['lspServers'], ['monitors'], ['experimental', 'monitors']].flatMap((keys) => pathsUnder(plugin, ...keys)),
];

/** A link to one of its own parent folders gives a file more names than the list of files has. */
function isPresent(subject: Subject, present: Set<string>, file: string): boolean {
  if (present.has(file)) return true;
  const real = subject.locate(file) && pathInRepository(subject, file);
  return real !== undefined && present.has(spell(subject, real));
}

export const pluginJsonFiles = (subject: Subject, present: Set<string>, plugins: Plugin[]): JsonFile[] =>
  plugins.flatMap((plugin) =>
    unique([...hookNames(plugin), ...serverNames(plugin), ...otherProgramFiles(plugin)])
      .filter((name) => isPresent(subject, present, plugin.prefix + name))
      .map((name) => ({ ...readJson(subject, plugin.prefix + name), plugin })),
  );

export const isManifest = ({ file, plugin }: JsonFile): boolean => file === plugin?.prefix + manifestFile;

/** Each plugin's entry in its marketplace, which can declare all that a manifest can. */
export const marketplaceEntriesOf = (plugins: Plugin[]): JsonFile[] =>
  plugins.flatMap((plugin): JsonFile[] => {
    if (!plugin.listing) return [];
    const { marketplace, index, entry } = plugin.listing;
    const lineOf: JsonFile['lineOf'] = (keys) => marketplace.source.lineOf(['plugins', index, ...keys]);
    return [{ ...marketplace.source, value: entry, lineOf, plugin, isPart: true }];
  });

/** The maps that a manifest lists under `key`, and those of an entry, each as if it were that key's only value. */
function inlineParts(source: JsonFile, key: string): JsonFile[] {
  const declared = source.value?.[key];
  if (isMap(declared)) return source.isPart ? [{ ...source, value: { [key]: declared } }] : [];
  return indexedMaps(declared).map(({ entry, index }) => {
    const lineOf: JsonFile['lineOf'] = (keys) => source.lineOf([key, index, ...keys.slice(1)]);
    return { ...source, value: { [key]: entry }, lineOf, isPart: true };
  });
}

const declaringFiles =
  (key: string, namesOf: (plugin: Plugin) => string[]) => (sources: JsonFile[], plugins: Plugin[]) => [
    ...sources.filter(({ file, plugin }) => plugin && namesOf(plugin).includes(file.slice(plugin.prefix.length))),
    ...[...sources.filter(isManifest), ...marketplaceEntriesOf(plugins)].flatMap((source) => inlineParts(source, key)),
  ];
export const hookFilesOf = declaringFiles('hooks', hookNames);
export const serverFilesOf = declaringFiles('mcpServers', serverNames);
