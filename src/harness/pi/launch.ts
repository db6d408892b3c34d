import path from 'node:path';
import { pluginPath, type Row, rootVariable } from '../../core/row.js';
import { RunError } from '../../support/errors.js';
import { isMap, type JsonObject, merge, parseMap } from '../../support/json.js';
import { readManifest } from '../../support/manifest.js';
import { flagArguments, ownArguments } from '../flags.js';
import { type CellFiles, instructionsFile, type SessionSetup } from '../harness.js';
import { agentFolder } from './files.js';

export const offlineEnv = { PI_OFFLINE: '1' };

const provider = 'probe';
/** pi passes the model on as it is, so the default alias needs an id that the real API knows. */
const modelId = ({ model }: Row): string => (model && model !== 'haiku' ? model : 'claude-haiku-5-5');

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
  const models = [{ id: modelId(row) }];
  mergeInto(
    files,
    'models.json',
    { providers: { [provider]: { baseUrl: url, api: 'anthropic-messages', apiKey: key, models } } },
    {},
  );
  // The default model is for the children that an extension starts. Left alone, pi retries an API error for 20 s.
  const retry = { enabled: false, provider: { maxRetries: live ? 2 : 0 } };
  mergeInto(files, 'settings.json', { defaultProvider: provider, defaultModel: modelId(row), retry }, row.settings);
  return { ...offlineEnv, ...(installFolder && { NODE_COMPILE_CACHE: path.join(installFolder, 'compile-cache') }) };
}

/** Writes one of pi's files, keeping what the row's `files` put there. */
function mergeInto(files: CellFiles, name: string, under: JsonObject, over: JsonObject): void {
  const file = `${agentFolder}/${name}`;
  const given = parseMap(files.read(file) ?? '{}');
  if (!given) throw new RunError(`${file} is not a JSON object, so probe can't add its own entries to it.`);
  files.write(file, `${JSON.stringify(merge(merge(under, given), over), null, 2)}\n`);
}
