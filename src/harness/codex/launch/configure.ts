import path from 'node:path';
import { stringify } from 'smol-toml';
import { type Warning, warning } from '../../../core/codes.js';
import { messageOf, RunError } from '../../../support/errors.js';
import { listFolder } from '../../../support/files.js';
import { type Json, type JsonObject, type Leaf, leavesOf, mapAt, merge } from '../../../support/json.js';
import { type CellFiles, instructionsFile, type Prepared, type SessionSetup } from '../../harness.js';
import { foldersToCwd } from '../../shared/session/folders.js';
import { writeInCell } from '../../shared/session/write-config.js';
import { codexHome, overridesIn, projectFiles, userConfig } from '../config/files.js';
import { withKey, withoutKey } from '../config/toml-edits.js';
import { parseConfig, parseToml } from '../config/toml-file.js';

/** A row may name a proxy for its own commands. Codex's requests must not go through it. */
export const offlineEnv = { NO_PROXY: '127.0.0.1', no_proxy: '127.0.0.1' };

const proxyVariables = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'];
const provider = 'probe';
const keyVariable = 'PROBE_KEY';

const redirectingKey =
  /^(profiles\.[^.]+\.)?(model_provider|oss_provider|(openai|chatgpt)_base_url|check_for_update_on_startup|analytics\.enabled|features\.(remote_)?plugins?|otel\.\w*exporter\b.*|model_providers\..+\.(base_url|wire_api|supports_websockets|requires_openai_auth))$/;

/** The settings that would make Codex call anything but `url`. */
export const findRedirects = (config: JsonObject, url?: string): Leaf[] =>
  leavesOf(config).filter(
    ({ path: keys, value }) =>
      redirectingKey.test(keys.join('.')) &&
      ![false, 'none', 'responses', provider, `${url}/v1`].some((safe) => safe === value),
  );

/** The settings that probe always sets, whatever the row says. */
function fixedSettings({ url }: SessionSetup, given: JsonObject): JsonObject {
  return {
    model_provider: provider,
    openai_base_url: `${url}/v1`,
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    features: { plugins: false },
    model_providers: {
      [provider]: { name: providerName(given), base_url: `${url}/v1`, wire_api: 'responses', env_key: keyVariable },
    },
  };
}

/** Codex offers its web tool and compacts through the API only if the provider is named OpenAI, as its default is. */
function providerName({ model_provider: chosen = 'openai', model_providers: declared }: JsonObject): string {
  const { name = chosen === 'openai' || chosen === provider ? 'OpenAI' : '' } = mapAt(mapAt(declared)[String(chosen)]);
  return name === 'OpenAI' ? name : provider;
}

// Left alone, Codex retries an API error 30 times.
const defaults: JsonObject = {
  approval_policy: 'never',
  model_providers: { [provider]: { request_max_retries: 0, stream_max_retries: 0 } },
};

export function readConfig(files: CellFiles, file: string): JsonObject {
  try {
    return parseToml(files.read(file) ?? '');
  } catch (error) {
    const [cause] = messageOf(error).split('\n');
    throw new RunError(`${file} is not TOML, so probe can't add its own entries to it. ${cause}.`);
  }
}

/** Removes the redirects from a config, and points every provider that it declares at probe's server. */
function withoutRedirects(config: JsonObject, url: string): JsonObject {
  const removals = findRedirects(config, url).map(({ path: keys }) => {
    const exporter = keys.findIndex((key, index) => keys[index - 1] === 'otel' && key.endsWith('exporter'));
    return exporter === -1 ? keys : keys.slice(0, exporter + 1);
  });
  let routed = removals.reduce(withoutKey, config);
  for (const name of Object.keys(mapAt(config.model_providers)))
    routed = withKey(routed, ['model_providers', name, 'base_url'], `${url}/v1`);
  return routed;
}

/** What `configure` took out of each cell's settings, for `prepare` to report. */
const takenOut = new WeakMap<CellFiles, Leaf[]>();

export function configure(setup: SessionSetup): Record<string, string> {
  const { row, files, url, key } = setup;
  const file = userConfig(row, files.root);
  const trust = foldersToCwd(row, files.root).map((folder) => [folder, { trust_level: 'trusted' }]);
  const base = row.trusted ? { ...defaults, projects: Object.fromEntries(trust) } : defaults;
  const given = merge(merge(base, readConfig(files, file)), row.settings);
  takenOut.set(files, findRedirects(given, url));
  writeInCell(files, file, stringify(merge(withoutRedirects(given, url), fixedSettings(setup, given))));
  // The plugins feature calls out whatever its settings say. As a proxy, probe's server opens no tunnel.
  const proxies = overridesIn(row).includes('features.plugins=true') ? proxyVariables.map((name) => [name, url]) : [];
  return { ...offlineEnv, ...Object.fromEntries(proxies), [keyVariable]: key };
}

/** Removes the redirects from every settings file, as the row's `setup` left it, and adds the row's `instructions`. */
export function prepare(setup: SessionSetup, args: string[]): Prepared {
  const { row, files } = setup;
  const home = codexHome(row, files.root);
  const profiles = listFolder(home).flatMap((name) => (name.endsWith('.config.toml') ? path.join(home, name) : []));
  const warnings: Warning[] = [];
  for (const file of [userConfig(row, files.root), ...profiles, ...projectFiles(row, files.root, 'config.toml')]) {
    const { model, removed } = prepareConfig(setup, file);
    if (removed.length > 0) {
      const names = removed.map((leaf) => leaf.path.join('.')).join(', ');
      const message = `${file} sets ${names}, with which Codex would call something other than probe's server. The session ran without that.`;
      warnings.push({ ...warning('env-overridden', message), file });
    }
    if (row.model && typeof model === 'string' && model !== row.model && !profiles.includes(file)) {
      const message = `${file} names the model ${model}, and the row's model ${row.model} beat it. Drop model to leave it to the settings.`;
      warnings.push({ ...warning('model-overridden', message), file });
    }
  }
  return { args, warnings };
}

/** Rewrites one settings file if it needs that. Returns the model that it names, and the redirects that it had. */
function prepareConfig(setup: SessionSetup, file: string): { model?: Json; removed: Leaf[] } {
  const { row, files, url } = setup;
  const isOwn = file === userConfig(row, files.root);
  // Codex itself reports a project's file that doesn't parse.
  const given = isOwn ? readConfig(files, file) : (parseConfig(files.read(file)) ?? {});
  const removed = [...((isOwn && takenOut.get(files)) || []), ...findRedirects(given, url)];
  const routed = withoutRedirects(given, url);
  const config = isOwn ? merge(merge(defaults, routed), fixedSettings(setup, given)) : routed;
  // The last file that sets the key wins, so each such file gets the text, unless an earlier session has added it.
  const instructions = row.instructions.length > 0 ? files.read(instructionsFile) : undefined;
  const lacksText = instructions !== undefined && !String(given.developer_instructions).endsWith(instructions);
  const adds = lacksText && (isOwn || 'developer_instructions' in given);
  if (adds) config.developer_instructions = [given.developer_instructions, instructions].filter(Boolean).join('\n\n');
  if (isOwn || adds || removed.length > 0) writeInCell(files, file, stringify(config));
  return { model: given.model, removed };
}
