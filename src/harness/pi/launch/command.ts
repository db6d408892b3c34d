import path from 'node:path';
import { pluginPath, type Row, rootVariable } from '../../../core/row.js';
import { isMap, merge } from '../../../support/json.js';
import { readManifest } from '../../../support/manifest.js';
import { instructionsFile, type SessionSetup } from '../../harness.js';
import { flagArguments, ownArguments } from '../../shared/session/flags.js';
import { modelsFile, settingsFile, updateConfig } from '../config/files.js';
import { catalogueOf, entryFor, resolveModel } from './catalogue.js';

export const offlineEnv = { PI_OFFLINE: '1' };

export const provider = 'probe';
export const api = 'anthropic-messages';

/** What `--model` gets. The default alias is one id on every release, and pi resolves any other among those declared. */
export const modelId = ({ model }: Row): string =>
  model && model !== 'haiku' ? model.replace(/^anthropic\//, '') : 'claude-haiku-5-5';

export function programs(nodeModules: string): string[] {
  const folder = path.join(nodeModules, '@earendil-works/pi-coding-agent');
  const bin = readManifest(folder)?.bin;
  const script = isMap(bin) ? bin.pi : bin;
  return typeof script === 'string' ? [path.join(folder, script)] : [];
}

export function argumentsFor(row: Row): string[] {
  // The first prompt goes on stdin, and pi adds the first argument to it: hence the empty one. An argument that
  // starts with "-" or "@" would be an option or a file, so it gets a space.
  const later = row.prompt.slice(1).map((prompt) => prompt.replace(/^(?=[-@])/, ' '));
  const driving = flagArguments({
    model: row.model !== false && `${provider}/${modelId(row)}`,
    'no-tools': row.tools?.length === 0,
    tools: row.tools?.join(',') || false,
    'append-system-prompt': row.instructions.length > 0 && `${rootVariable}/${instructionsFile}`,
  });
  return [
    ...['-p', '--mode', 'json'],
    ...(later.length > 0 ? ['', ...later] : []),
    ...driving,
    ...row.plugins.flatMap((plugin) => ['-e', pluginPath(plugin)]),
    ...ownArguments(row),
  ];
}

export function configure({ row, files, url, key, live, installFolder }: SessionSetup): Record<string, string> {
  const catalogue = catalogueOf(installFolder);
  const defaultModel = (row.model === false && catalogue.defaultId) || resolveModel(modelId(row), catalogue);
  const own = { baseUrl: url, api, apiKey: key, models: [entryFor(defaultModel, catalogue)] };
  updateConfig(files, modelsFile, (given) => merge({ providers: { [provider]: own } }, given));
  // The default model is also for the children that an extension starts. Left alone, pi retries an API error for 20 s.
  const retry = { enabled: false, provider: { maxRetries: live ? 2 : 0 } };
  const defaults = { defaultProvider: provider, defaultModel, retry };
  updateConfig(files, settingsFile, (given) => merge(merge(defaults, given), row.settings));
  return { ...offlineEnv, ...(installFolder && { NODE_COMPILE_CACHE: path.join(installFolder, 'compile-cache') }) };
}
