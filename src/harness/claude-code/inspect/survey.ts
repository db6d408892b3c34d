import fs from 'node:fs';
import path from 'node:path';
import { listFolder, statOf } from '../../../support/files.js';
import { isMap, type Json, type JsonObject, mapsIn, toList, unique } from '../../../support/json.js';
import type { Subject } from '../../inspector.js';
import { type FrontMatter, jsonLines, type KeyPath, readFrontMatter, readText } from '../../subject.js';
import { parseSettings } from '../settings-files.js';

// What a subject holds on disk, and what its author meant by it. Nothing here says what Claude Code makes of it.

export interface Plugin {
  name: string;
  /** Relative to the subject, with a closing slash unless it is the subject itself. */
  prefix: string;
  manifest: JsonObject;
  /** Set if only a marketplace entry describes it. */
  isUnwritten: boolean;
}

/** A skill, command or agent. */
export interface Definition extends FrontMatter {
  kind: 'skill' | 'command' | 'agent';
  file: string;
  text: string;
  /** The names that it may get, the likeliest first. */
  names: [string, ...string[]];
  plugin?: Plugin;
}

export interface JsonFile {
  file: string;
  text: string;
  /** `undefined` if it is no JSON object. */
  value?: JsonObject;
  lineOf(keys: KeyPath): number;
  plugin?: Plugin;
}

export interface Survey {
  subject: Subject;
  /** The subject's files, and under `~/` those of the home's configuration. */
  files: string[];
  plugins: Plugin[];
  definitions: Definition[];
  settings: JsonFile[];
  /** A plugin's files that can declare hooks, and any that declare MCP servers. */
  hookFiles: JsonFile[];
  serverFiles: JsonFile[];
  marketplace?: JsonFile;
}

export const manifestFile = '.claude-plugin/plugin.json';

export function survey(subject: Subject): Survey {
  const files = [...subject.files, ...homeFiles(subject)];
  const present = new Set(files);
  const open = (file: string): JsonFile[] => (present.has(file) ? [readJson(subject, file)] : []);
  const [marketplace] = open('.claude-plugin/marketplace.json');
  const plugins = findPlugins(subject, present, marketplace);
  return {
    subject,
    files,
    plugins,
    definitions: [
      ...['.claude/', '~/.claude/'].flatMap((prefix) => definitionsUnder(subject, files, prefix)),
      ...plugins.flatMap((plugin) => definitionsUnder(subject, files, plugin.prefix, plugin)),
    ],
    settings: ['.claude/settings.json', '.claude/settings.local.json', '~/.claude/settings.json'].flatMap((file) =>
      open(file),
    ),
    hookFiles: hookFilesOf(subject, plugins),
    serverFiles: [
      ...(plugins.some(({ prefix }) => prefix === '') ? [] : open('.mcp.json')),
      ...serverFilesOf(subject, plugins),
    ],
    marketplace,
  };
}

/** A plugin that lies among the project's skills is loaded with the project, and its programs run too. */
export function withSkillFolderPlugins(surveyed: Survey): Survey {
  const { subject, plugins, hookFiles, serverFiles } = surveyed;
  const added = subject.files
    .filter((file) => file.startsWith('.claude/skills/') && file.endsWith(`/${manifestFile}`))
    .map((file): Plugin => {
      const prefix = file.slice(0, -manifestFile.length);
      const manifest = readJson(subject, file).value ?? {};
      return { name: String(manifest.name ?? path.basename(prefix)), prefix, manifest, isUnwritten: false };
    })
    .filter(({ prefix }) => plugins.every((plugin) => plugin.prefix !== prefix));
  return {
    ...surveyed,
    plugins: [...plugins, ...added],
    hookFiles: [...hookFiles, ...hookFilesOf(subject, added)],
    serverFiles: [...serverFiles, ...serverFilesOf(subject, added)],
  };
}

/** The files in which plugins can declare `key`: the usual one, the manifest, and those that the manifest names. */
const filesDeclaring =
  (key: string, usual: string) =>
  (subject: Subject, plugins: Plugin[]): JsonFile[] =>
    plugins.flatMap((plugin) =>
      unique([usual, manifestFile, ...pathsIn(plugin.manifest[key])])
        .map((name) => plugin.prefix + name)
        .filter((file) => subject.files.includes(file))
        .map((file) => readJson(subject, file, plugin)),
    );
const hookFilesOf = filesDeclaring('hooks', 'hooks/hooks.json');
const serverFilesOf = filesDeclaring('mcpServers', '.mcp.json');

export function readJson(subject: Subject, file: string, plugin?: Plugin): JsonFile {
  const text = readText(subject, file);
  let lines: JsonFile['lineOf'] | undefined;
  const lineOf = (keys: KeyPath) => {
    lines ??= jsonLines(text);
    return lines(keys);
  };
  return { file, text, value: parseSettings(text), lineOf, plugin };
}

/** Only what configures a session. Credentials, transcripts and Claude Code's own state are never listed. */
function homeFiles({ home }: Subject): string[] {
  if (home === undefined) return [];
  const below = (relative: string, depth: number): string[] => {
    const stats = statOf(path.join(home, relative));
    if (!stats?.isDirectory()) return stats?.isFile() ? [`~/${relative}`] : [];
    return depth === 0
      ? []
      : listFolder(path.join(home, relative)).flatMap((name) => below(`${relative}/${name}`, depth - 1));
  };
  return [
    ...['settings.json', 'CLAUDE.md'].flatMap((name) => below(`.claude/${name}`, 0)),
    ...below('.claude/skills', 2).filter((file) => file.endsWith('/SKILL.md')),
    ...['commands', 'agents', 'rules', 'output-styles']
      .flatMap((name) => below(`.claude/${name}`, 4))
      .filter((file) => file.endsWith('.md')),
  ];
}

function findPlugins(subject: Subject, present: Set<string>, marketplace: JsonFile | undefined): Plugin[] {
  const toPlugin = (prefix: string, entry?: JsonObject): Plugin => {
    const isUnwritten = entry !== undefined && !present.has(prefix + manifestFile);
    const manifest = isUnwritten ? entry : (parseSettings(readText(subject, prefix + manifestFile)) ?? {});
    const folder = prefix === '' ? 'workspace' : path.basename(prefix);
    return { name: String(manifest.name ?? folder), prefix, manifest, isUnwritten };
  };
  const listed = mapsIn(marketplace?.value?.plugins).flatMap((entry) => {
    const prefix = localSource(entry, marketplace);
    return prefix !== undefined && subject.files.some((file) => file.startsWith(prefix)) ? toPlugin(prefix, entry) : [];
  });
  if (listed.some(({ prefix }) => prefix === '')) return listed;
  if (present.has(manifestFile)) return [toPlugin(''), ...listed];

  const isProject = marketplace || subject.files.some((file) => /^(\.claude\/|CLAUDE\.md$)/.test(file));
  const looksLikePlugin = subject.files.some((file) => /^(skills\/[^/]+\/)?SKILL\.md$/.test(file));
  const name = path.basename(fs.realpathSync(subject.folder)).replace(/[^\w-]/g, '-');
  return !isProject && looksLikePlugin ? [toPlugin('', { name })] : listed;
}

/** The prefix of a marketplace entry that lies inside the marketplace. */
export function localSource({ source }: JsonObject, marketplace: JsonFile | undefined): string | undefined {
  if (typeof source !== 'string') return undefined;
  const { metadata } = marketplace?.value ?? {};
  const base = isMap(metadata) && !source.startsWith('.') ? String(metadata.pluginRoot ?? '') : '';
  const prefix = path.posix.join('.', base, source, '/').replace(/^\.\/$/, '');
  return prefix.startsWith('../') ? undefined : prefix;
}

const pathsIn = (value: Json | undefined): string[] =>
  toList(value ?? []).flatMap((item) =>
    typeof item === 'string' ? path.posix.join('.', item).replace(/\/$/, '') : [],
  );

function definitionsUnder(subject: Subject, files: string[], prefix: string, plugin?: Plugin): Definition[] {
  const own = files.filter(
    (file) => file.startsWith(prefix) && file.endsWith('.md') && (prefix !== '' || !file.startsWith('~/')),
  );
  const placesOf = (key: string) => {
    const custom = pathsIn(plugin?.manifest[key]);
    // Several marketplace entries can share one folder, each with its own choice of what lies there.
    return plugin?.isUnwritten && custom.length > 0 ? custom : unique([key, ...custom]);
  };
  const found = new Map<string, Definition>();
  const add = (kind: Definition['kind'], file: string, ownName: string) => {
    const text = readText(subject, file);
    const matter = readFrontMatter(text);
    const written = typeof matter.values.name === 'string' ? [matter.values.name] : [];
    const inner = kind === 'agent' ? written.map((name) => ownName.replace(/[^:]*$/, () => name)) : [];
    const candidates =
      kind === 'agent'
        ? [...(plugin ? inner : []), ...written, ownName]
        : [ownName, ownName.replace(/[^\w:-]/g, '-'), ...written];
    const [first = ownName, ...others] = unique(candidates.map((name) => (plugin ? `${plugin.name}:${name}` : name)));
    if (!found.has(file)) found.set(file, { ...matter, kind, file, text, names: [first, ...others], plugin });
  };

  for (const file of own) {
    const relative = file.slice(prefix.length);
    const folder = path.posix.dirname(relative);
    const isSkill = path.posix.basename(relative) === 'SKILL.md';
    const isListed = placesOf('skills').some((place) => place === folder || place === path.posix.dirname(folder));
    const isLoneSkill = plugin && folder === '.' && own.every((other) => !other.startsWith(`${prefix}skills/`));
    if (isSkill && (isLoneSkill || (isListed && (plugin || folder !== 'skills'))))
      add('skill', file, folder === '.' ? (plugin?.name ?? '') : path.posix.basename(folder));
    for (const kind of ['command', 'agent'] as const) {
      const place = placesOf(`${kind}s`).find(
        (candidate) => relative === candidate || relative.startsWith(`${candidate}/`),
      );
      if (place === undefined) continue;
      const inner = relative === place ? path.posix.basename(relative) : relative.slice(place.length + 1);
      add(kind, file, inner.replace(/(\/SKILL)?\.md$/, '').replaceAll('/', ':'));
    }
  }
  return [...found.values()];
}
