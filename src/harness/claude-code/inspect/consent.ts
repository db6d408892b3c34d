import type { FileEntry, Row } from '../../../core/row.js';
import { filterMap, isMap, type Json, type JsonObject, mapValues } from '../../../support/json.js';
import { inCell, readText } from '../../subject.js';
import { isOwn } from './declared.js';
import { type JsonFile, manifestFile, type Plugin, readJson, type Survey } from './survey.js';

// Without consent, a session gets copies of the configuration in which nothing names a program. What is kept is
// listed here, so a key that a later release adds is disarmed too.

/** Settings whose texts are rules, names or patterns. */
export const inertSettings = [
  '$schema',
  'attribution',
  'availableModels',
  'claudeMdExcludes',
  'disabledMcpjsonServers',
  'enabledMcpjsonServers',
  'fallbackModel',
  'language',
  'model',
  'outputStyle',
  'permissions',
  'skillOverrides',
];
/** Settings that load code, or run an agent's hooks and servers in the main thread. */
export const loadingSettings = [
  'agent',
  'enabledPlugins',
  'extraKnownMarketplaces',
  'additionalMarketplaces',
  'pluginConfigs',
];
export const namesProgram = /helper|command|refresh|export|wrapper|launcher|shell|script|exec|binary|path$|url$/i;
export const switchVariable =
  /^((CLAUDE_CODE_)?(DISABLE|ENABLE|MAX)_[A-Z_]+|ANTHROPIC_\w*MODEL|SLASH_COMMAND_TOOL_CHAR_BUDGET)$/;
const describingKeys = [
  'name',
  'version',
  'description',
  'author',
  'keywords',
  'skills',
  'commands',
  'agents',
  'outputStyles',
];
/** A plugin's files that name programs, and what stands in for each. */
const pluginPrograms: Record<string, Json> = {
  '.mcp.json': { mcpServers: {} },
  '.lsp.json': {},
  'monitors/monitors.json': [],
  'settings.json': {},
};
const harmless = 'true';

export function disarmSettings(settings: JsonObject): JsonObject {
  return mapValues(
    filterMap(settings, (key, value) => !loadingSettings.includes(key) || !(isMap(value) || key === 'agent')),
    (value, key) => {
      if (inertSettings.includes(key)) return value;
      if (key !== 'env' || !isMap(value)) return disarm(value, key);
      return filterMap(value, (name, text) => switchVariable.test(name) && /^[\w.[\]-]*$/.test(String(text)));
    },
  );
}

/** Keeps each value's type, so that the harness finds the same faults in the copy. A single word may be one of a choice. */
function disarm(value: Json, key: string): Json {
  if (Array.isArray(value)) return value.map((item) => disarm(item, key));
  if (isMap(value)) return mapValues(value, disarm);
  if (typeof value !== 'string' || key === 'matcher' || key === 'if' || value === '') return value;
  if (key === 'shell' && /^(bash|powershell)$/.test(value)) return value;
  if (/url$/i.test(key)) return 'probe:none';
  return /^[\w-]+$/.test(value) && !namesProgram.test(key.replace('defaultShell', '')) ? value : harmless;
}

export const asJson = (value: Json): FileEntry => ({ text: JSON.stringify(value) });

/** A file that doesn't parse is read by nobody, but it is replaced all the same by one that plainly doesn't. */
export const disarmedCopy = ({ value, text }: JsonFile, change = disarmSettings): FileEntry =>
  value ? asJson(change(value)) : { text: text.trim() === '' ? '' : '{' };

/** The row keys that keep every program of the subject from running. */
export function withoutPrograms(survey: Survey): Pick<Row, 'files' | 'settings' | 'flags'> {
  const { subject, files, settings, hookFiles } = survey;
  const manifests = files.filter((file) => file.endsWith(manifestFile));
  const prefixes = [
    ...manifests.map((file) => file.slice(0, -manifestFile.length)),
    ...survey.plugins.map(({ prefix }) => prefix),
  ];
  const inPlugins = (names: string[]) =>
    prefixes.flatMap((prefix) => names.map((name) => prefix + name)).filter((file) => files.includes(file));
  const onlyHooks = (value: JsonObject) =>
    disarmSettings(filterMap(value, (key) => key === 'hooks' || key === 'description'));
  const copies: [string, FileEntry][] = [
    ...[...inPlugins(['hooks/hooks.json']), ...hookFiles.map(({ file }) => file)].map((file): [string, FileEntry] => [
      file,
      disarmedCopy(readJson(subject, file), onlyHooks),
    ]),
    ...Object.entries(pluginPrograms).flatMap(([name, empty]) =>
      inPlugins([name]).map((file): [string, FileEntry] => [file, asJson(empty)]),
    ),
    ...manifests.map((file): [string, FileEntry] => [file, disarmedCopy(readJson(subject, file), describingPart)]),
    ...settings.map((source): [string, FileEntry] => [source.file, disarmedCopy(source)]),
  ];
  return {
    files: Object.fromEntries(copies.map(([file, entry]) => [inCell(file), entry])),
    settings: { disableAllHooks: true, disableSkillShellExecution: true },
    flags: { 'strict-mcp-config': true },
  };
}

const describingPart = (manifest: JsonObject): JsonObject => filterMap(manifest, (key) => describingKeys.includes(key));

/** The manifest of a plugin that only its marketplace entry describes. */
export const writtenManifest = ({ manifest }: Plugin, consent: boolean): FileEntry =>
  asJson({
    ...describingPart(manifest),
    ...(consent && filterMap(manifest, (key) => key === 'hooks' || key === 'mcpServers')),
  });

/** The home's configuration as a session gets it. Its own programs never run, and its variables may hold credentials. */
export function homeCopies({ subject, files, settings }: Survey): Row['files'] {
  const withoutHooks = (value: JsonObject) =>
    filterMap(disarmSettings(value), (key) => key !== 'hooks' && !namesProgram.test(key));
  const copyOf = (file: string): FileEntry => {
    const source = settings.find((candidate) => candidate.file === file);
    return source ? disarmedCopy(source, withoutHooks) : { text: readText(subject, file) };
  };
  return Object.fromEntries(files.filter((file) => !isOwn({ file })).map((file) => [inCell(file), copyOf(file)]));
}
