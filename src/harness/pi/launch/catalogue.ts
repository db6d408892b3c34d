import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execaSync } from 'execa';
import { filterMap, isMap, type Json, type JsonObject, mapAt, parseMap, textAt } from '../../../support/json.js';
import { memoizeByText } from '../../../support/memoize.js';

/** What a release knows of Anthropic's models. */
export interface ModelCatalogue {
  models: JsonObject;
  defaultId?: string;
}

/** Prints the catalogue. It runs in a process of its own, because it loads the release's code. */
const printer = `
  import { readFileSync } from 'node:fs';
  const scope = process.argv[1];
  const { MODELS } = await import(scope + '/pi-ai/dist/models.generated.js').catch(() =>
    import(scope + '/pi-coding-agent/node_modules/@earendil-works/pi-ai/dist/models.generated.js'));
  const resolver = readFileSync(new URL(scope + '/pi-coding-agent/dist/core/model-resolver.js'), 'utf8');
  console.log(JSON.stringify({ models: MODELS.anthropic, defaultId: /\\banthropic: "(.+?)"/.exec(resolver)?.[1] }));`;

const readCatalogueOnce = memoizeByText(readCatalogue);

/** Empty for a local executable, and for a release that keeps its catalogue elsewhere. */
export const catalogueOf = (installFolder: string | undefined): ModelCatalogue =>
  installFolder ? readCatalogueOnce(installFolder) : { models: {} };

function readCatalogue(installFolder: string): ModelCatalogue {
  const scope = pathToFileURL(path.join(installFolder, 'node_modules/@earendil-works')).href;
  const options = { extendEnv: false, env: {}, reject: false, timeout: 60_000 } as const;
  const { stdout } = execaSync(process.execPath, ['--input-type=module', '-e', printer, scope], options);
  const { models, defaultId } = parseMap(stdout) ?? {};
  return { models: mapAt(models), defaultId: textAt(defaultId) };
}

/** The id that pi finds for a part of a name, such as `sonnet`: the latest that has no date. Any other id stays. */
export function resolveModel(pattern: string, { models }: ModelCatalogue): string {
  const wanted = pattern.replace(/:(off|minimal|low|medium|x?high|max)$/, '');
  if (Object.hasOwn(models, wanted)) return wanted;
  const fits = (name?: Json) => name && String(name).toLowerCase().includes(wanted.toLowerCase());
  const matches = Object.keys(models).filter((id) => fits(id) || fits(mapAt(models[id]).name));
  const undated = matches.filter((id) => !/-\d{8}$/.test(id));
  return (undated.length > 0 ? undated : matches).sort((a, b) => b.localeCompare(a))[0] ?? wanted;
}

const fallbackEntry = { reasoning: true, input: ['text', 'image'], contextWindow: 200_000 };
const providerKeys = ['provider', 'baseUrl', 'api', 'type'];

/** A model's entry for models.json. Like pi itself, it gives an unknown id the entry of the default model. */
export function entryFor(id: string, { models, defaultId = '' }: ModelCatalogue): JsonObject {
  const own = Object.hasOwn(models, id) ? models[id] : undefined;
  const entry: JsonObject = [own, models[defaultId]].find(isMap) ?? fallbackEntry;
  // With these pi sends the effort and later changes of tools or prompt inside messages, where no fact would see them.
  const compat = isMap(entry.compat) && filterMap(entry.compat, (key) => !key.startsWith('supportsMidConvo'));
  return {
    ...filterMap(entry, (key) => !providerKeys.includes(key)),
    id,
    ...(!own && { name: id }),
    ...(compat && { compat }),
  };
}
