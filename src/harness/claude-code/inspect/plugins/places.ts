import type { Warning } from '../../../../core/codes.js';
import type { KeyPath } from '../../../../core/edit.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import type { PlacedWarning } from '../../../shared/session/placed-warning.js';
import { fromCell } from '../../../subject.js';
import type { JsonFile } from '../../config/json-file.js';
import { idInCell } from '../../config/plugins/marketplaces.js';
import { isManifest, type Plugin } from '../../config/plugins/survey.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { type Advice, eventAdvice, shapeAdvice } from '../../rules/settings/entry-advice.js';
import { isPluginLogLine } from './log.js';
import { adviceFor, pluginFileMends } from './mends.js';

/** Adds the file, the line and the mend to a warning about one of a plugin's JSON files. */
export function placeInPlugin(
  warning: Warning,
  survey: ClaudeSurvey,
  plugin = ownerOf(warning, survey),
): PlacedWarning {
  if (warning.code !== 'plugin-failed' && warning.code !== 'harness-warning') return warning;
  const { said = '' } = warning;
  const source = fileAtFault(warning, survey, plugin);
  if (!source) return warning;
  const faults = keysAtFault(said, source);
  const edits = pluginFileMends(source, faults, said, survey);
  const keys = edits.flatMap((edit) => ('path' in edit ? [edit.path] : []))[0] ?? faults[0];
  const line = keys ? source.lineOf(keys) : warning.line;
  const finding = edits.length > 0 ? { edits, fix: adviceFor(edits) } : hookAdvice(source, said);
  return { ...warning, file: source.file, line, finding };
}

/** A plugin's hook is skipped for the same causes as one in the settings. */
function hookAdvice(source: JsonFile, said: string): Advice | undefined {
  const [, path, message = ''] = /^Plugin \S+: (hooks\.\S+): (.*)/.exec(said) ?? [];
  if (path === undefined || source.isPart) return undefined;
  return eventAdvice(source, path.slice('hooks.'.length)) ?? shapeAdvice(source, path, message);
}

/** The plugin that a complaint names. */
function ownerOf({ subject, said = '' }: Warning, { plugins, skillPlugins }: ClaudeSurvey): Plugin | undefined {
  const names = [...said.matchAll(/(?:\bplugin|\bfor) "?([^\s:"@]+)/gi)].map(([, name]) => name);
  const all = [...plugins, ...skillPlugins];
  const owners = all.filter(({ listing, name }) => subject === (listing ? idInCell(listing) : `${name}@inline`));
  const named = names.map((name) => all.filter((plugin) => plugin.name === name)).find(({ length }) => length > 0);
  const [only, second] = owners.length > 0 ? owners : (named ?? []);
  return second ? undefined : only;
}

const mentionedIn = (said: string): string[] =>
  (said.match(/[\w./-]+\.(?:json|md)\b/g) ?? []).map((name) => name.replace(/^\.\//, ''));

/** The plugins that may have caused a warning which names a file, but neither its folder nor its plugin. */
export function suspectsOf(warning: Warning, plugins: Plugin[], survey: ClaudeSurvey): Plugin[] {
  const { code, file, said = '' } = warning;
  if (code !== 'harness-warning' || file !== undefined || isPluginLogLine(said)) return [];
  const names = mentionedIn(said);
  const files = survey.files.filter((other) => names.some((name) => `/${other}`.endsWith(`/${name}`)));
  const owner = ownerOf(warning, survey);
  return plugins.filter((plugin) => (!owner || plugin === owner) && files.some((own) => own.startsWith(plugin.prefix)));
}

function fileAtFault({ file, said = '' }: Warning, survey: ClaudeSurvey, plugin?: Plugin): JsonFile | undefined {
  const spelt = file && (fromCell(survey, file) ?? file);
  const given = survey.pluginFiles.find((source) => source.file === spelt);
  const own = survey.pluginFiles.filter((source) => source.plugin === (given?.plugin ?? plugin));
  if (said.includes('Duplicate hooks file')) return own.find(isManifest);
  if (file !== undefined) return given;
  const named = mentionedIn(said).flatMap((name) => own.filter((source) => `/${source.file}`.endsWith(`/${name}`)));
  const withHooks = /: hooks\.\w/.test(said) ? survey.hookFiles.filter((source) => source.plugin === plugin) : [];
  const depthIn = (source: JsonFile) => keysAtFault(said, source)[0]?.length ?? 0;
  const [deepest] = withHooks.filter((source) => depthIn(source) > 1).sort((a, b) => depthIn(b) - depthIn(a));
  return named[0] ?? deepest ?? own.find((source) => isManifest(source) && /Validation errors: /.test(said));
}

/** The key paths that Claude Code's message names. Each is cut to the part that the file has. */
export function keysAtFault(said: string, { value }: Pick<JsonFile, 'value'>): KeyPath[] {
  const all = (pattern: RegExp) => [...said.matchAll(pattern)].map(([, found = '']) => found);
  const keysOf = (text: string): string[] => text.match(/[^\s.,"'[\]]+/g) ?? [];
  const server = /MCP server (?:config for )?(\S+) (?:invalid|in )/.exec(said)?.[1];
  // A hook's own key follows in brackets: `hooks.Stop.0.hooks.0: Invalid command hook (timeout: …`.
  const dotted = [...said.matchAll(/(?<=^|[:,;] )([\w$-]+(?:\.[\w$-]+|\[\d+\])*): (?=[^:(]*\(([\w.]+): |)/g)].map(
    ([, outer = '', inner = '']) => keysOf(`${outer}.${inner}`),
  );
  const listed = all(/"path": ?\[([^\]]+)\]/g).map(keysOf);
  const candidates = server
    ? [['mcpServers', server], [server]].map((keys) => [...keys, ...(listed[0] ?? [])])
    : [
        ...all(/ignored "([^"]+)"/g).map((key) => [key]),
        ...dotted,
        ...listed.flatMap((keys) => [keys, ['hooks', ...keys]]),
        ...all(/Unrecognized key[^:]*: ["']([^"']+)/g).map((key) => [key]),
        ...all(/(?:path|file(?: detected:)?) (\.\/\S+)/g).flatMap((written) => pathsTo(written, value)),
        // A hooks file with the wrong shape is named by no key.
        ...(/\bhooks\.json (must|declares)|^Hook load failed/.test(said) ? [['hooks'], Object.keys(value ?? {})] : []),
      ];
  return candidates
    .map((keys) => keys.map((key) => (/^\d+$/.test(String(key)) ? Number(key) : key)))
    .map((keys) => keys.filter((_key, index) => valueAt(value, keys.slice(0, index + 1)) !== undefined))
    .filter((keys) => keys.length > 0);
}

/** The key paths at which a value holds this text. */
function pathsTo(text: string, value: unknown): KeyPath[] {
  if (typeof value !== 'object' || value === null) return value === text ? [[]] : [];
  return Object.entries(value).flatMap(([key, inner]) => pathsTo(text, inner).map((keys) => [key, ...keys]));
}
