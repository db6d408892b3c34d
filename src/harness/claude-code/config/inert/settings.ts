import { filterMap, isMap, type Json, type JsonObject, mapValues } from '../../../../support/json.js';
import { offlineEnv } from '../../launch/command.js';
import { withoutNestedCredentials } from '../home.js';

// Without consent, a session gets copies of the configuration in which nothing names a program. What is kept is
// listed here, so a key that a later release adds is disarmed too.

/** Settings whose texts are rules, names or patterns. */
export const inertSettings = [
  '$schema',
  'attribution',
  'availableModels',
  'claudeMd',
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
const harmless = 'true';

/** Removes the settings that could put a session back online, or have it make a folder outside its cell. */
export function confined(settings: JsonObject): JsonObject {
  const leadsOut = (key: string, value: Json) => key === 'autoMemoryDirectory' && /^\s*\/|\.\./.test(String(value));
  const kept = filterMap(settings, (key, value) => !leadsOut(key, value));
  return isMap(kept.env) ? { ...kept, env: filterMap(kept.env, (name) => !(name in offlineEnv)) } : kept;
}

export function disarmSettings(written: JsonObject): JsonObject {
  const settings = withoutNestedCredentials(confined(written));
  return mapValues(
    filterMap(settings, (key, value) => !loadingSettings.includes(key) || !(isMap(value) || key === 'agent')),
    (value, key) => {
      if (inertSettings.includes(key)) return value;
      if (key !== 'env' || !isMap(value)) return disarm(value, key);
      return filterMap(value, (name, text) => switchVariable.test(name) && /^[\w.[\]-]*$/.test(String(text)));
    },
  );
}

/** Keeps each value's type, so that Claude Code finds the same faults in the copy. A single word may be an enum's. */
function disarm(value: Json, key: string): Json {
  if (Array.isArray(value)) return value.map((item) => disarm(item, key));
  if (isMap(value)) return mapValues(value, disarm);
  if (typeof value !== 'string' || key === 'matcher' || key === 'if' || value === '') return value;
  if (key === 'shell' && /^(bash|powershell)$/.test(value)) return value;
  if (/url$/i.test(key)) return 'probe:none';
  return /^([\w-]+|[\d.]+)$/.test(value) && !namesProgram.test(key.replace('defaultShell', '')) ? value : harmless;
}

export const onlyHooks = (value: JsonObject): JsonObject =>
  disarmSettings(filterMap(value, (key) => key === 'hooks' || key === 'description'));

export const describingPart = (manifest: JsonObject): JsonObject =>
  filterMap(manifest, (key) => describingKeys.includes(key));

/** Each entry keeps its shape, and names no program or address. */
export function disarmServers(value: JsonObject): JsonObject {
  const blank = (item: Json, key: string): Json => {
    if (Array.isArray(item)) return item.map((inner) => blank(inner, key));
    if (isMap(item)) {
      const kept = filterMap(item, (name) => name !== 'oauth');
      return key === 'env' || key === 'headers' ? {} : mapValues(kept, blank);
    }
    return typeof item !== 'string' || key === 'type' ? item : key === 'url' ? 'probe:none' : harmless;
  };
  return mapValues(value, blank);
}
