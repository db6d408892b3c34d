import path from 'node:path';
import {
  filterMap,
  fromLeaves,
  isMap,
  type Json,
  type JsonObject,
  type Leaf,
  leavesOf,
  mapAt,
  mapStringValues,
  mapsIn,
  mapValues,
} from '../../../support/json.js';
import { type ConfigFile, cellPath, spellSetting } from '../../shared/config/config-file.js';
import { isInHome } from '../../subject.js';
import type { CodexSurvey } from './survey.js';

// A config.toml has two forms that start nothing. `inertSettings` keeps what shapes a session. `blankSettings` keeps
// every key without its value, so that Codex says which keys it doesn't know.

const isText = (value: Json) => typeof value === 'string' && value !== '';
const isSwitch = (value: Json) => typeof value === 'boolean';
const isCount = (value: Json) => Number.isInteger(value) && Number(value) > 0;
const isTexts = (value: Json) => Array.isArray(value) && value.every(isText);
const oneOf = (words: string) => (value: Json) => typeof value === 'string' && words.split(' ').includes(value);

/** The keys that shape the first request and start nothing, each with the values that Codex starts on. */
const shapingKeys: [RegExp, (value: Json) => boolean][] = [
  [/^(model|(developer_)?instructions|agents\.[^.]+\.description)$/, isText],
  [/^(project_doc_fallback_filenames|project_root_markers)$/, isTexts],
  [/^project_doc_max_bytes$/, (value) => value === 0 || isCount(value)],
  [/^(model_context_window|skills\.max_context_tokens|agents\.max_(threads|depth))$/, isCount],
  [
    /^(include_\w+_(instructions|context)|features\.\w+|agents\.enabled|tools\.\w+\.enabled|plugins\..+\.enabled)$/,
    isSwitch,
  ],
  [
    /^(skills\.(include_instructions|bundled\.enabled)|sandbox_workspace_write\.(network_access|exclude_\w+))$/,
    isSwitch,
  ],
  [/^sandbox_mode$/, oneOf('read-only workspace-write danger-full-access')],
  [/^approval_policy$/, oneOf('on-request never')],
  [/^web_search$/, oneOf('disabled cached live')],
  [/^personality$/, oneOf('none friendly pragmatic')],
  [/^model_reasoning_effort$/, oneOf('none minimal low medium high xhigh')],
];

export function inertSettings({ file, value = {} }: ConfigFile, survey: CodexSurvey): JsonObject {
  const spell = (written?: Json) =>
    typeof written === 'string' ? spellSetting(survey, path.posix.dirname(file), written) : undefined;
  const kept = leavesOf(value).flatMap((leaf): Leaf | [] => {
    const key = leaf.path.join('.');
    if (shapingKeys.some(([pattern, isValid]) => pattern.test(key) && isValid(leaf.value))) return leaf;
    if (key === 'skills.config')
      return { ...leaf, value: mapsIn(leaf.value).flatMap((entry) => skillEntry(entry, spell(entry.path), survey)) };
    const named = spell(leaf.value) ?? '';
    const isPrompt = key === 'model_instructions_file' && survey.texts.get(named)?.trim() && /\.(md|txt)$/.test(named);
    const isRole = /^agents\.[^.]+\.config_file$/.test(key) && survey.roles.some((role) => role.file === named);
    return isPrompt || isRole ? { ...leaf, value: cellPath(survey, named) } : [];
  });
  return fromLeaves(kept);
}

function skillEntry({ name, enabled }: JsonObject, file: string | undefined, survey: CodexSurvey): JsonObject[] {
  if (typeof enabled !== 'boolean') return [];
  if (file !== undefined) return [{ path: cellPath(survey, file), enabled }];
  return typeof name === 'string' ? [{ name, enabled }] : [];
}

/** Each hook keeps its event, matcher and type, and has the shell's empty command. */
export const inertHooks = (hooks: Json): Json =>
  mapStringValues(hooks, (text, keys) =>
    /^(type|matcher|onFailure)$/.test(keys.at(-1) ?? '') || text.trim() === '' ? text : ':',
  );

/** The keys whose value is one of a few words, and can name nothing. */
const choiceKey =
  /(^|\.)(sandbox_mode|approval_policy|approvals_reviewer|web_search|personality|file_opener|\w+_reasoning_(effort|summary)|model_verbosity|\w*approval_mode|history\.persistence|shell_environment_policy\.inherit)$/;

/** These keys are left out, because Codex opens what they name or needs their real values. */
const unjudgedKey =
  /^(projects|marketplaces|otel|permissions|default_permissions|model|\w+_(file|json|dir|home|store|url))$/;
const unjudgedInHome = /^(profiles?|model_providers?|notify)$/;

/** Some releases ignore these keys in a project, and say so. The values given here connect to nothing. */
const harmlessValues: JsonObject = {
  model_provider: 'probe',
  openai_base_url: 'none',
  chatgpt_base_url: 'none',
  otel: {},
};

/** Keeps each key and its type. Every free text is blanked, and every server is turned off. */
export function blankSettings({ file, value = {} }: ConfigFile): JsonObject {
  const judged = filterMap(value, (key) => !unjudgedKey.test(key) && !(isInHome(file) && unjudgedInHome.test(key)));
  const blank = mapAt(
    mapStringValues(judged, (text, keys) => (choiceKey.test(keys.join('.')) && /^[\w-]*$/.test(text) ? text : '')),
  );
  const { hooks, mcp_servers: servers, agents } = blank;
  const turnOff = (server: Json) => (isMap(server) ? { ...server, enabled: false } : server);
  return {
    ...blank,
    ...(!isInHome(file) && filterMap(harmlessValues, (key) => key in value)),
    ...(isMap(hooks) && { hooks: inertHooks(filterMap(mapAt(value.hooks), (key) => key !== 'state')) }),
    ...(isMap(servers) && { mcp_servers: mapValues(servers, turnOff) }),
    ...(isMap(agents) && { agents: filterMap(agents, (_name, role) => !isMap(role)) }),
  };
}

/** The top-level keys that people write most. The list only picks what to try, and the release gives the answer. */
export const usualTopKeys = [
  ...['model', 'review_model', 'model_provider', 'model_verbosity', 'model_context_window', 'model_instructions_file'],
  ...['model_reasoning_effort', 'model_reasoning_summary', 'plan_mode_reasoning_effort', 'service_tier'],
  ...['model_auto_compact_token_limit', 'tool_output_token_limit', 'compact_prompt', 'personality', 'web_search'],
  ...['sandbox_mode', 'approval_policy', 'approvals_reviewer', 'default_permissions', 'allow_login_shell', 'notify'],
  ...['developer_instructions', 'project_doc_max_bytes', 'project_doc_fallback_filenames', 'project_root_markers'],
  ...['file_opener', 'hide_agent_reasoning', 'show_raw_agent_reasoning', 'suppress_unstable_features_warning'],
];

/** Finds those keys under a table. A key lands there when someone adds it to the end of the file. */
export const findNestedTopKeys = (settings: JsonObject): string[][] =>
  leavesOf(settings)
    .map(({ path: keys }) => keys)
    .filter((keys) => keys.length > 1 && keys[0] !== 'profiles' && usualTopKeys.includes(keys.at(-1) ?? ''))
    .filter((keys) => keys.join('.') !== 'tools.web_search');

/** The keys of an agent that are prose or a model's name. */
export const inertRoleKey =
  /^(name|description|developer_instructions|nickname_candidates|model|model_reasoning_effort)$/;
