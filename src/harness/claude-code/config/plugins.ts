import path from 'node:path';
import { isMap, type Json, type JsonObject, mapsIn, toList, unique } from '../../../support/json.js';
import type { Subject } from '../../subject.js';
import { type JsonFile, readJson } from './json-file.js';
import { manifestFile } from './places.js';

export interface Plugin {
  name: string;
  /** Its folder, with a closing slash unless it is the inspected folder itself. */
  prefix: string;
  manifest: JsonObject;
  /** Set if only a marketplace entry describes it. */
  isUnwritten: boolean;
}

/** Whether a file lies under a prefix. The empty one is the inspected folder. */
export const isUnder = (prefix: string, file: string): boolean =>
  file.startsWith(prefix) &&
  !/^(\.\.\/|\/)/.test(file.slice(prefix.length)) &&
  (prefix !== '' || !file.startsWith('~/'));

export function findPlugins(subject: Subject, present: Set<string>, marketplace: JsonFile | undefined): Plugin[] {
  const toPlugin = (prefix: string, entry?: JsonObject): Plugin => {
    const isUnwritten = entry !== undefined && !present.has(prefix + manifestFile);
    const manifest = isUnwritten ? entry : (readJson(subject, prefix + manifestFile).value ?? {});
    const folder = path.basename(path.join('workspace', subject.start, prefix));
    return { name: String(manifest.name ?? folder), prefix, manifest, isUnwritten };
  };
  const listed = mapsIn(marketplace?.value?.plugins).flatMap((entry) => {
    const prefix = localSource(entry, marketplace);
    return prefix !== undefined && subject.files.some((file) => isUnder(prefix, file)) ? toPlugin(prefix, entry) : [];
  });
  if (listed.some(({ prefix }) => prefix === '')) return listed;
  if (present.has(manifestFile)) return [toPlugin(''), ...listed];

  const isProject = marketplace || subject.files.some((file) => /^(\.claude\/|CLAUDE\.md$)/.test(file));
  const looksLikePlugin = subject.files.some((file) => /^(skills\/[^/]+\/)?SKILL\.md$/.test(file));
  return !isProject && looksLikePlugin ? [toPlugin('', { name: subject.name.replace(/[^\w-]/g, '-') })] : listed;
}

/** A plugin that lies among the skills of the project or the home is loaded with them, and its programs run too. */
export const skillFolderPlugins = (subject: Subject, files: string[], known: Plugin[]): Plugin[] =>
  files
    .filter((file) => /^(~\/|(\.\.\/)*)\.claude\/skills\//.test(file) && file.endsWith(`/${manifestFile}`))
    .map((file): Plugin => {
      const prefix = file.slice(0, -manifestFile.length);
      const manifest = readJson(subject, file).value ?? {};
      return { name: String(manifest.name ?? path.basename(prefix)), prefix, manifest, isUnwritten: false };
    })
    .filter(({ prefix }) => known.every((plugin) => plugin.prefix !== prefix));

/** The files in which a plugin can declare `key`: the usual one, the manifest, and those that the manifest names. */
const declaring = ({ manifest }: Plugin, key: string, usual: string): string[] =>
  unique([usual, manifestFile, ...pathsIn(manifest[key])]);
const hookNames = (plugin: Plugin) => declaring(plugin, 'hooks', 'hooks/hooks.json');
const serverNames = (plugin: Plugin) => declaring(plugin, 'mcpServers', '.mcp.json');

/** A plugin's files that name programs other than hooks and MCP servers. */
export const otherProgramFiles = ['.lsp.json', 'monitors/monitors.json', 'settings.json'];

export const pluginJsonFiles = (subject: Subject, present: Set<string>, plugins: Plugin[]): JsonFile[] =>
  plugins.flatMap((plugin) =>
    unique([...hookNames(plugin), ...serverNames(plugin), ...otherProgramFiles])
      .filter((name) => present.has(plugin.prefix + name))
      .map((name) => ({ ...readJson(subject, plugin.prefix + name), plugin })),
  );

const named = (namesOf: (plugin: Plugin) => string[]) => (sources: JsonFile[]) =>
  sources.filter(({ file, plugin }) => plugin && namesOf(plugin).includes(file.slice(plugin.prefix.length)));
export const hookFilesOf = named(hookNames);
export const serverFilesOf = named(serverNames);

/** The prefix of a marketplace entry that lies inside the marketplace. */
export function localSource({ source }: JsonObject, marketplace: JsonFile | undefined): string | undefined {
  if (typeof source !== 'string') return undefined;
  const { metadata } = marketplace?.value ?? {};
  const base = isMap(metadata) && !source.startsWith('.') ? String(metadata.pluginRoot ?? '') : '';
  const prefix = path.posix.join('.', base, source, '/').replace(/^\.\/$/, '');
  return prefix.startsWith('../') ? undefined : prefix;
}

export const pathsIn = (value: Json | undefined): string[] =>
  toList(value ?? []).flatMap((item) =>
    typeof item === 'string' ? path.posix.join('.', item).replace(/\/$/, '') : [],
  );
