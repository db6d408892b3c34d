import path from 'node:path';
import { type Warning, warning } from '../../../core/codes.js';
import { type JsonObject, mapAt, mapsIn, merge, toList, unique } from '../../../support/json.js';
import type { Prepared, SessionSetup } from '../../harness.js';
import { modelsFile, parseConfig, settingsFile, trustFile, updateConfig } from '../config/files.js';
import { hasTrust, isTrusted } from '../config/trust.js';
import { catalogueOf, entryFor, type ModelCatalogue, resolveModel } from './catalogue.js';
import { api, modelId, provider } from './command.js';

export function prepare(setup: SessionSetup, args: string[]): Prepared {
  const { row, version, files } = setup;
  const { root } = files;
  if (row.trusted && hasTrust(version))
    updateConfig(files, trustFile, (saved) => ({ ...saved, [path.join(root, row.cwd)]: true }));

  const catalogue = catalogueOf(setup.installFolder);
  const readsProject = isTrusted({ row, root, version }, (file) => files.read(file));
  const sources = [settingsFile, ...(readsProject ? [`${row.cwd}/.pi/settings.json`] : [])].map((file) => ({
    file,
    settings: parseConfig(files.read(file)) ?? {},
  }));
  const named = sources.flatMap(({ settings }) => modelsNamedIn(settings, catalogue));
  const { providers, warnings } = routeProviders(setup, named);
  for (const { file, settings } of sources) warnings.push(...routeSettings(setup, file, settings, providers));

  const model = resolveModel(modelId(row), catalogue);
  if (!/\d/.test(model)) {
    const message = `probe knows no model of this pi that matches ${model}, so the requests carry that name as it is. Write a model's full id.`;
    warnings.push(warning('model-unresolved', message));
  }
  const naming = sources.findLast(({ settings }) => typeof settings.defaultModel === 'string');
  if (row.model !== false && naming && naming.settings.defaultModel !== model) {
    const message = `${naming.file} names the model ${naming.settings.defaultModel}, and probe's --model ${modelId(row)} beat it. Set model: false to leave it to the settings.`;
    warnings.push(warning('model-overridden', message));
  }
  return { args, warnings };
}

const withoutProvider = (pattern: string): string => pattern.replace(/^[^/]*\//, '');
const patternsIn = ({ enabledModels }: JsonObject): string[] => toList(enabledModels ?? []).map(String);

const modelsNamedIn = (settings: JsonObject, catalogue: ModelCatalogue): string[] => [
  ...(typeof settings.defaultModel === 'string' ? [settings.defaultModel] : []),
  ...patternsIn(settings)
    .map((pattern) => resolveModel(withoutProvider(pattern), catalogue))
    .filter((id) => !/[*?[]/.test(id)),
];

const redirectWarnings = (file: string, names: string[]): Warning[] => {
  const message = `${file} sets ${names.join(', ')}, which would take the model's requests away from probe's server. The session ran without that.`;
  return names.length > 0 ? [warning('env-overridden', message)] : [];
};

/** Points every provider of models.json at probe's server, and declares the models that the settings name. */
function routeProviders({ files, url, key, installFolder }: SessionSetup, named: string[]) {
  const moved: string[] = [];
  const providers: string[] = [];
  const route = (entry: JsonObject, label: string): JsonObject => {
    if (entry.baseUrl !== undefined && entry.baseUrl !== url) moved.push(`${label}.baseUrl`);
    return { ...entry, baseUrl: url, api };
  };
  updateConfig(files, modelsFile, (given) => {
    const routed = Object.entries(mapAt(given.providers)).map(([name, value]) => {
      const entry = mapAt(value);
      const own = mapsIn(entry.models);
      const missing = name === provider ? unique(named).filter((id) => own.every((model) => model.id !== id)) : [];
      const models = [...own, ...missing.map((id) => entryFor(id, catalogueOf(installFolder)))].map((model) =>
        route(model, `providers.${name}.models.${model.id}`),
      );
      // A built-in provider that declares no models keeps its own, which may speak another API.
      if (models.length > 0) providers.push(name);
      return [name, { ...route(entry, `providers.${name}`), apiKey: key, ...(models.length > 0 && { models }) }];
    });
    return { ...given, providers: Object.fromEntries(routed) };
  });
  return { providers, warnings: redirectWarnings(modelsFile, moved) };
}

/** Takes the proxy out of a settings file, and puts probe's provider in the place of any that leads elsewhere. */
function routeSettings({ row, files }: SessionSetup, file: string, settings: JsonObject, routed: string[]): Warning[] {
  const { httpProxy, defaultProvider } = settings;
  const patterns = patternsIn(settings);
  const isRouted = (pattern: string) => routed.some((name) => pattern.startsWith(`${name}/`));
  const changes: JsonObject = {};
  if (httpProxy && file === settingsFile) changes.httpProxy = null;
  if (defaultProvider && !routed.includes(String(defaultProvider))) changes.defaultProvider = provider;
  if (!patterns.every(isRouted))
    changes.enabledModels = patterns.map((item) => (isRouted(item) ? item : `${provider}/${withoutProvider(item)}`));
  const names = Object.keys(changes);
  if (names.length > 0) updateConfig(files, file, (given) => merge(given, changes));
  // Where --model picks the provider, the settings' choice matters only to children.
  return redirectWarnings(file, row.model === false ? names : names.filter((name) => name === 'httpProxy'));
}
