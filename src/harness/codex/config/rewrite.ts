import path from 'node:path';
import { stringify } from 'smol-toml';
import { filterMap, isMap, type JsonObject, mapsIn, mapValues } from '../../../support/json.js';
import { type ConfigFile, cellPath, mapAt, spellSetting } from '../../shared/config/config-file.js';
import { withoutCredentials } from '../../shared/config/declared-programs.js';
import { isInHome } from '../../subject.js';
import { localSource } from './plugins.js';
import { inertHooks, inertRoleKey, sessionSettings } from './settings.js';
import { inertPolicy } from './skill-policy.js';
import type { CodexSurvey } from './survey.js';
import { brokenLike } from './toml-file.js';

type Texts = [file: string, text: string][];

/** A file that probe can't parse is replaced with programs too, since nobody was shown what it would start. */
export function rewrite(survey: CodexSurvey, withPrograms: boolean): Record<string, string> {
  const { configs, marketplace } = survey;
  return Object.fromEntries([
    ...(withPrograms ? wholeFiles(survey) : inertFiles(survey)),
    ...survey.roles.flatMap(
      (role): Texts => (withPrograms && !isInHome(role.file) ? [] : [[role.file, inertRole(role)]]),
    ),
    ...configs.map((config) => [config.file, stringify(settingsInCell(config, survey, withPrograms))]),
    ...(marketplace ? [asJson(marketplace, (value) => localMarketplace(value, withPrograms))] : []),
  ]);
}

export const settingsInCell = (config: ConfigFile, survey: CodexSurvey, withPrograms: boolean): JsonObject =>
  withPrograms ? wholeSettings(config, survey) : sessionSettings(config, survey);

const asJson = ({ file, value }: ConfigFile, change: (value: JsonObject) => unknown): Texts[number] => [
  file,
  value ? JSON.stringify(change(value)) : '{',
];

/** Codex takes no byte-order mark in JSON, so the copy keeps it. */
const asSaved = (source: ConfigFile, change: (value: JsonObject) => unknown): Texts[number] => {
  const [file, text] = asJson(source, change);
  return [file, source.hasByteOrderMark ? `\uFEFF${text}` : text];
};

const only = (map: JsonObject, keys: RegExp): JsonObject => filterMap(map, (key) => keys.test(key));
const describing = /^(\$schema|name|version|description|skills|policy|category)$/;

const inertFiles = ({ hookFiles, plugins, skillPolicies, instructions, texts }: CodexSurvey): Texts => [
  // An instruction file under a name of the project's choice may be another tool's prose, such as .cursorrules.
  ...instructions.flatMap(({ file }): Texts => (/(^|\/)\.\w+rules$/.test(file) ? [[file, texts.get(file) ?? '']] : [])),
  ...[...hookFiles, ...plugins.flatMap(({ hooks }) => hooks.filter(({ file }) => file.endsWith('/hooks.json')))].map(
    (source) => asSaved(source, inertHooks),
  ),
  ...plugins.flatMap(({ manifests }) =>
    manifests.map((manifest) => asSaved(manifest, (value) => only(value, describing))),
  ),
  ...skillPolicies.flatMap((file): Texts => [inertPolicy(texts.get(file)) ?? []].flat().map((text) => [file, text])),
];

function wholeFiles({ hookFiles, plugins }: CodexSurvey): Texts {
  const servers = plugins.flatMap((plugin) => plugin.servers);
  const sources = [...hookFiles, ...servers, ...plugins.flatMap(({ hooks, manifests }) => [...hooks, ...manifests])];
  return [
    ...sources
      .filter(({ value, file }) => !value || !file.endsWith('.json'))
      .map(({ file }): Texts[number] => [file, '{']),
    ...servers
      .filter(({ file }) => isInHome(file))
      .map((source) =>
        asJson(source, (value) => ({ mcpServers: safeServers(mapAt(value.mcpServers ?? value.mcp_servers ?? value)) })),
      ),
  ];
}

const safeServers = (servers: JsonObject): JsonObject =>
  mapValues(servers, (server) => (isMap(server) ? withoutCredentials(server) : server));

/** Nothing in them is fetched, and no file or folder outside the cell is read or written. */
function projectSettings({ file, value = {} }: ConfigFile, survey: CodexSurvey): JsonObject {
  const kept = Object.entries(value).flatMap(([key, inner]) => {
    if (/^(marketplaces|\w+_(dir|home))$/.test(key)) return [];
    if (!/_(file|json)$/.test(key) || typeof inner !== 'string') return [[key, inner]];
    const named = spellSetting(survey, path.posix.dirname(file), inner);
    return named === undefined ? [] : [[key, cellPath(survey, named)]];
  });
  return Object.fromEntries(kept);
}

/** The home gives only its hooks and servers beyond the inert keys. */
function wholeSettings(config: ConfigFile, survey: CodexSurvey): JsonObject {
  const { file, value = {} } = config;
  if (!isInHome(file)) return projectSettings(config, survey);
  return {
    ...sessionSettings(config, survey),
    ...only(value, /^hooks$/),
    ...(isMap(value.mcp_servers) && { mcp_servers: safeServers(value.mcp_servers) }),
  };
}

const inertRole = (role: ConfigFile): string =>
  role.value ? stringify(only(role.value, inertRoleKey)) : brokenLike(role);

function localMarketplace(value: JsonObject, withPrograms: boolean): JsonObject {
  const plugins = mapsIn(value.plugins).flatMap((entry) => {
    const path = localSource(entry);
    return path === undefined
      ? []
      : { ...(withPrograms ? entry : only(entry, describing)), source: { source: 'local', path } };
  });
  return { ...only(value, /^name$/), ...(Array.isArray(value.plugins) && { plugins }) };
}
