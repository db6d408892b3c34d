import path from 'node:path';
import { stringify } from 'smol-toml';
import { filterMap, isMap, type JsonObject, mapAt, mapsIn, mapValues } from '../../../support/json.js';
import { type ConfigFile, cellPath, spellSetting } from '../../shared/config/config-file.js';
import { withoutCredentials } from '../../shared/config/declared-programs.js';
import { isInHome } from '../../subject.js';
import { localSource } from './plugins.js';
import { inertHooks, inertRoleKey, inertSettings } from './settings.js';
import { inertPolicy } from './skill-policy.js';
import type { CodexSurvey } from './survey.js';
import { brokenCopyOf } from './toml-file.js';

type FileText = [file: string, text: string];

export function rewrite(survey: CodexSurvey, withPrograms: boolean): Record<string, string> {
  const { configs, roles, marketplace } = survey;
  const inertRoles = roles.filter(({ file }) => !withPrograms || isInHome(file));
  return Object.fromEntries([
    ...(withPrograms ? replacedWithPrograms(survey) : inertFiles(survey)),
    ...inertRoles.map((role) => [role.file, inertRole(role)]),
    ...configs.map((config) => [config.file, stringify(settingsInCell(config, survey, withPrograms))]),
    ...(marketplace ? [changeJson(marketplace, (value) => localMarketplace(value, withPrograms))] : []),
  ]);
}

/** With programs, the home's config adds only its hooks and servers to the inert keys. */
export function settingsInCell(config: ConfigFile, survey: CodexSurvey, withPrograms: boolean): JsonObject {
  const { file, value = {} } = config;
  if (!withPrograms) return inertSettings(config, survey);
  if (!isInHome(file)) return projectSettings(config, survey);
  return {
    ...inertSettings(config, survey),
    ...pickKeys(value, /^hooks$/),
    ...(isMap(value.mcp_servers) && { mcp_servers: serversWithoutCredentials(value.mcp_servers) }),
  };
}

/** Keeps a project's settings from fetching anything, and from reading or writing outside the cell. */
function projectSettings({ file, value = {} }: ConfigFile, survey: CodexSurvey): JsonObject {
  const kept = Object.entries(value).flatMap(([key, inner]) => {
    if (/^(marketplaces|\w+_(dir|home))$/.test(key)) return [];
    if (!/_(file|json)$/.test(key) || typeof inner !== 'string') return [[key, inner]];
    const named = spellSetting(survey, path.posix.dirname(file), inner);
    return named === undefined ? [] : [[key, cellPath(survey, named)]];
  });
  return Object.fromEntries(kept);
}

const descriptiveKey = /^(\$schema|name|version|description|skills|policy|category)$/;

function inertFiles({ hookFiles, plugins, skillPolicies, instructions, texts }: CodexSurvey): FileText[] {
  // An instruction file under a name of the project's choice may be another tool's prose, such as .cursorrules.
  const otherProse = instructions.filter(({ file }) => /(^|\/)\.\w+rules$/.test(file));
  const pluginHooks = plugins.flatMap(({ hooks }) => hooks).filter(({ file }) => file.endsWith('/hooks.json'));
  const manifests = plugins.flatMap((plugin) => plugin.manifests);
  return [
    ...otherProse.map(({ file }): FileText => [file, texts.get(file) ?? '']),
    ...[...hookFiles, ...pluginHooks].map((source) => changeJsonKeepingMark(source, inertHooks)),
    ...manifests.map((manifest) => changeJsonKeepingMark(manifest, (value) => pickKeys(value, descriptiveKey))),
    ...skillPolicies.flatMap((file): FileText[] => {
      const text = inertPolicy(texts.get(file));
      return text === undefined ? [] : [[file, text]];
    }),
  ];
}

/** A file that probe can't parse is replaced even with consent, since nobody was shown what it would start. */
function replacedWithPrograms({ hookFiles, plugins }: CodexSurvey): FileText[] {
  const servers = plugins.flatMap((plugin) => plugin.servers);
  const sources = [...hookFiles, ...servers, ...plugins.flatMap(({ hooks, manifests }) => [...hooks, ...manifests])];
  const unparsed = sources.filter(({ value, file }) => !value || !file.endsWith('.json'));
  const dropCredentials = (value: JsonObject) => ({
    mcpServers: serversWithoutCredentials(mapAt(value.mcpServers ?? value.mcp_servers ?? value)),
  });
  return [
    ...unparsed.map(({ file }): FileText => [file, '{']),
    ...servers.filter(({ file }) => isInHome(file)).map((source) => changeJson(source, dropCredentials)),
  ];
}

const inertRole = (role: ConfigFile): string =>
  role.value ? stringify(pickKeys(role.value, inertRoleKey)) : brokenCopyOf(role);

function localMarketplace(value: JsonObject, withPrograms: boolean): JsonObject {
  const plugins = mapsIn(value.plugins).flatMap((entry) => {
    const path = localSource(entry);
    if (path === undefined) return [];
    return { ...(withPrograms ? entry : pickKeys(entry, descriptiveKey)), source: { source: 'local', path } };
  });
  return { ...pickKeys(value, /^name$/), ...(Array.isArray(value.plugins) && { plugins }) };
}

const changeJson = ({ file, value }: ConfigFile, change: (value: JsonObject) => unknown): FileText => [
  file,
  value ? JSON.stringify(change(value)) : '{',
];

/** Codex refuses JSON that has a byte-order mark, so the copy must have the mark too. */
function changeJsonKeepingMark(source: ConfigFile, change: (value: JsonObject) => unknown): FileText {
  const [file, text] = changeJson(source, change);
  return [file, source.hasByteOrderMark ? `\uFEFF${text}` : text];
}

const pickKeys = (map: JsonObject, keys: RegExp): JsonObject => filterMap(map, (key) => keys.test(key));

const serversWithoutCredentials = (servers: JsonObject): JsonObject =>
  mapValues(servers, (server) => (isMap(server) ? withoutCredentials(server) : server));
