import path from 'node:path';
import { filterMap, type JsonObject, mapAt, mapsIn, stringsIn, unique } from '../../../support/json.js';
import { cellPath, type Origins, originsOf, spellSetting } from '../../shared/config/config-file.js';
import { isFileIn } from '../../shared/config/survey.js';
import { filesUnder, isInHome, resolveFrom, type Subject, spell, statIn } from '../../subject.js';
import type { DefinitionFolder } from './definitions.js';
import { type ProgramFile, readProgramFile } from './program-files.js';

/** A plugin that settings enable, from a marketplace that is a folder of the repository or the home. */
interface CopilotPlugin {
  /** `name@marketplace`. */
  id: string;
  folder: string;
  manifests: ProgramFile[];
  /** The files under the usual names for hooks and servers. */
  programFiles: ProgramFile[];
  definitionFolders: DefinitionFolder[];
}

interface CopilotMarketplace {
  name: string;
  folder: string;
  manifests: ProgramFile[];
  plugins: CopilotPlugin[];
}

export interface LocalPlugins {
  marketplaces: CopilotMarketplace[];
  /** The plugins of those marketplaces. */
  plugins: CopilotPlugin[];
  /** The enabled plugins that would have to be fetched or installed. */
  unloadedPlugins: string[];
}

export const programFilesOf = ({ plugins }: LocalPlugins): ProgramFile[] =>
  plugins.flatMap(({ programFiles }) => programFiles);

const manifestFolders = ['.plugin', '.', '.github/plugin', '.claude-plugin'];

/** Spells the folder that a setting names. A path in a project's settings starts at the top of the repository. */
const namedFolder = (where: Origins, { file }: ProgramFile, written: string): string | undefined =>
  spellSetting(where, isInHome(file) ? '~' : spell(where, '') || '.', written);

/** The folders that a file's `skillDirectories` names. */
export const skillFoldersIn = (where: Origins, source: ProgramFile): string[] =>
  stringsIn(source.meant?.skillDirectories).flatMap((written) => namedFolder(where, source, written) ?? []);

/** Whether a path in a manifest stays below the manifest's own folder. */
const staysBelow = (written: string): boolean => /^[\w./ @-]+$/.test(written) && !/^\/|\.\./.test(written);

export function surveyPlugins(subject: Subject, settings: ProgramFile[]): LocalPlugins {
  const switches = Object.assign({}, ...settings.map(({ meant }) => mapAt(meant?.enabledPlugins)));
  const enabled = Object.keys(switches).filter((id) => switches[id] === true);
  const folders = new Map(
    settings.flatMap((source) =>
      Object.entries(mapAt(source.meant?.extraKnownMarketplaces)).map(([name, entry]) => {
        const { source: kind, path: written } = mapAt(mapAt(entry).source);
        const isLocal = kind === 'directory' && typeof written === 'string';
        return [name, isLocal ? namedFolder(originsOf(subject), source, written) : undefined] as const;
      }),
    ),
  );
  const marketplaces = [...folders].flatMap(([name, folder]): CopilotMarketplace | [] => {
    if (folder === undefined) return [];
    const manifests = manifestsIn(subject, folder, 'marketplace.json');
    const [root = '.'] = stringsIn(mapAt(manifests[0]?.meant?.metadata).pluginRoot);
    const plugins = mapsIn(manifests[0]?.meant?.plugins).flatMap(({ name: own, source }) => {
      const id = `${own}@${name}`;
      if (!enabled.includes(id) || typeof source !== 'string' || ![root, source].every(staysBelow)) return [];
      const found = [path.posix.join(root, source), source]
        .map((written) => resolveFrom(subject, folder, written))
        .find((one) => statIn(subject, one)?.isDirectory());
      return found ? readPlugin(subject, id, found) : [];
    });
    return plugins.length > 0 ? { name, folder, manifests, plugins } : [];
  });
  const plugins = marketplaces.flatMap((marketplace) => marketplace.plugins);
  return { marketplaces, plugins, unloadedPlugins: enabled.filter((id) => !plugins.some((one) => one.id === id)) };
}

const manifestsIn = (subject: Subject, folder: string, name: string): ProgramFile[] =>
  manifestFolders
    .map((inner) => resolveFrom(subject, folder, `${inner}/${name}`))
    .filter((file) => isFileIn(subject, file))
    .map((file) => readProgramFile(subject, file));

const parts = [
  ['skill', 'skills'],
  ['command', 'commands'],
  ['agent', 'agents'],
] as const;

function readPlugin(subject: Subject, id: string, folder: string): CopilotPlugin {
  const manifests = manifestsIn(subject, folder, 'plugin.json');
  const definitionFolders = parts.flatMap(([kind, key]) => {
    const named = stringsIn(manifests[0]?.meant?.[key]).filter(staysBelow);
    return unique(named.length > 0 ? named : [key]).map((written) => ({
      kind,
      folder: resolveFrom(subject, folder, written),
      plugin: id,
    }));
  });
  const programFiles = filesUnder(subject, folder)
    .filter((file) => /(^|\/)\.?(hooks|mcp|lsp)(-config)?\.json$/.test(file))
    .map((file) => readProgramFile(subject, file));
  return { id, folder, manifests, programFiles, definitionFolders };
}

/** The settings that enable these plugins and no other, so that Copilot has nothing to fetch. */
export const pluginSettings = (where: Origins, marketplaces: CopilotMarketplace[]): JsonObject => ({
  extraKnownMarketplaces: Object.fromEntries(
    marketplaces.map(({ name, folder }) => [name, { source: { source: 'directory', path: cellPath(where, folder) } }]),
  ),
  enabledPlugins: Object.fromEntries(marketplaces.flatMap(({ plugins }) => plugins.map(({ id }) => [id, true]))),
});

/** File -> a manifest that says where the skills, commands and agents lie, and names no program. */
export function inertManifests(
  where: Origins,
  { name, folder, manifests, plugins }: CopilotMarketplace,
): [string, string][] {
  const entries = plugins.map((plugin) => ({
    name: plugin.id.slice(0, -name.length - 1),
    source: `./${path.posix.relative(cellPath(where, folder), cellPath(where, plugin.folder))}`,
  }));
  const ofPlugin = ({ meant = {} }: ProgramFile) => ({
    ...filterMap(meant, (key, value) => /^(\$schema|name|version|description)$/.test(key) && typeof value === 'string'),
    ...Object.fromEntries(
      parts.flatMap(([, key]) => (key in meant ? [[key, stringsIn(meant[key]).filter(staysBelow)]] : [])),
    ),
  });
  return [
    ...manifests.map(({ file }) => [file, { name, owner: { name }, plugins: entries }] as const),
    ...plugins.flatMap((plugin) => plugin.manifests.map((manifest) => [manifest.file, ofPlugin(manifest)] as const)),
  ].map(([file, value]) => [file, JSON.stringify(value)]);
}
