import path from 'node:path';
import { type Warning, warning } from '../../../core/codes.js';
import { isInside } from '../../../support/files.js';
import { merge, stringsIn, unique } from '../../../support/json.js';
import { instructionsFile, type Prepared, type SessionSetup } from '../../harness.js';
import { writeInCell } from '../../shared/session/write-config.js';
import {
  copilotHome,
  ownInstructions,
  parseConfig,
  projectFolders,
  updateConfig,
  userSettingsPath,
} from '../config/files.js';
import { modelId, offlineEnv, unpackedEnv, usualModel } from './command.js';

export function configure({ row, files, url, key, unpackedFolder }: SessionSetup): Record<string, string> {
  if (Object.keys(row.settings).length > 0)
    updateConfig(files, userSettingsPath(row, files.root), (given) => merge(given, row.settings));
  return {
    ...offlineEnv,
    ...(unpackedFolder && unpackedEnv(unpackedFolder)),
    COPILOT_PROVIDER_TYPE: 'anthropic',
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_API_KEY: key,
    COPILOT_MODEL: usualModel,
  };
}

export function prepare(setup: SessionSetup, args: string[]): Prepared {
  const { row, files } = setup;
  const instructions = row.instructions.length > 0 ? files.read(instructionsFile) : undefined;
  if (instructions !== undefined) writeInCell(files, ownInstructions(row, files.root), instructions);
  if (row.trusted) trust(setup);
  const model = chooseModel(setup, args);
  return { args: model.args, warnings: [...dropProviders(setup), ...model.warnings] };
}

function trust({ row, files }: SessionSetup): void {
  const [workspace, cwd] = [path.join(files.root, 'workspace'), path.resolve(files.root, row.cwd)];
  const folders = isInside(workspace, cwd) ? [workspace, cwd] : [cwd];
  updateConfig(files, path.join(copilotHome(row, files.root), 'config.json'), (given) => ({
    ...given,
    trustedFolders: unique([...stringsIn(given.trustedFolders), ...folders]),
  }));
}

/** Empties providers.json, whose providers would beat the one that probe's variables name. */
function dropProviders({ row, files }: SessionSetup): Warning[] {
  const file = path.join(copilotHome(row, files.root), 'providers.json');
  const none = '{"providers":[],"models":[]}';
  if ((files.read(file) ?? none) === none) return [];
  files.replace(file, none);
  const message = `${file} names providers, with which Copilot CLI would call something other than probe's server. The session ran without them.`;
  return [{ ...warning('env-overridden', message), file }];
}

/** With a custom provider, Copilot takes no model from its settings. So probe passes the model that they name. */
function chooseModel({ row, files }: SessionSetup, args: string[]): Prepared {
  const ofProject = projectFolders(row, files.root).flatMap((folder) =>
    ['settings.json', 'settings.local.json'].map((name) => path.join(folder, '.github/copilot', name)),
  );
  const named = [userSettingsPath(row, files.root), ...(row.trusted ? ofProject : [])]
    .map((file) => ({ file, model: parseConfig(files.read(file))?.model }))
    .findLast(({ model }) => typeof model === 'string' && model !== 'auto');
  if (!row.model) {
    const isChosen = 'COPILOT_MODEL' in row.env || args.some((arg) => /^--model(=|$)/.test(arg));
    return { args: named && !isChosen ? [`--model=${named.model}`, ...args] : args, warnings: [] };
  }

  const model = modelId(row.model);
  const warnings: Warning[] = [];
  if (/^(sonnet|opus)$/.test(model)) {
    const message = `Copilot CLI has no model ${model}, so the requests carry that name as it is. Write a model's full id.`;
    warnings.push(warning('model-unresolved', message));
  }
  if (named && named.model !== model) {
    const message = `${named.file} names the model ${named.model}, and the row's model ${row.model} beat it. Drop model to leave it to the settings.`;
    warnings.push({ ...warning('model-overridden', message), file: named.file });
  }
  return { args, warnings };
}
