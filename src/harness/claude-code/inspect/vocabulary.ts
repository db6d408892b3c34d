import { filterMap, fromLeaves, isMap, type Json, type JsonObject, mapValues, unique } from '../../../support/json.js';
import type { InspectionJob, Trial } from '../../inspector.js';
import { inCell } from '../../subject.js';
import { sourcesOf } from '../sources.js';
import { asksForSettings, attempt, experiment, type SettingsAnswer, settingsAnswer } from './ask.js';
import { asJson, disarmedCopy } from './consent.js';
import { isOwn } from './declared.js';
import type { Survey } from './survey.js';

/** What this release says of the subject's settings, keys and tool names when it is asked. */
export interface Vocabulary {
  /** An untrusted session with disarmed copies of the settings and of .mcp.json. */
  trial?: Trial;
  answer?: SettingsAnswer;
  /** Settings keys, joined by dots, that it doesn't know. `undefined` if it can't be asked. */
  unknownKeys?: string[];
  /** Whether it has no such tool in any kind of session. `undefined` if it can't be asked. */
  isUnknownTool?(name: string): boolean;
}

/** No setting takes this value, so a key that is known is rejected or dropped, and an unknown one is kept. */
const wrongValue: Json = [[-1]];
/** The maps in which Claude Code keeps keys that it doesn't know. */
const lenientMaps = ['permissions', 'sandbox'];
/** A name that no release has. Unless it is reported, a release's silence about the others means nothing. */
const controlTool = 'ProbeNoSuchTool';

export async function askVocabulary(survey: Survey, toolNames: string[], job: InspectionJob): Promise<Vocabulary> {
  const settings = survey.settings.filter(isOwn);
  const servers = survey.serverFiles.filter(({ plugin }) => !plugin);
  const keys = settings.flatMap(({ value = {} }) =>
    Object.entries(value).flatMap(([key, inner]) => {
      if (lenientMaps.includes(key) && isMap(inner)) return Object.keys(inner).map((name) => [key, name]);
      return key === 'hooks' ? [] : [[key]];
    }),
  );
  const names = unique(toolNames).filter((name) => /^[A-Z][A-Za-z0-9]*$/.test(name));
  if (settings.length + servers.length + names.length === 0) return {};

  const trial = await attempt(
    job,
    experiment('vocabulary', {
      ...asksForSettings,
      settings: { disableAllHooks: true, permissions: { ask: [...names, controlTool] } },
      files: {
        ...withWrongValues(keys),
        ...Object.fromEntries(settings.map((source) => [inCell(source.file), disarmedCopy(source)])),
        ...Object.fromEntries(servers.map((source) => [inCell(source.file), disarmedCopy(source, disarmServers)])),
      },
    }),
  );
  const answer = settingsAnswer(trial);
  const reported = (trial?.observation.warnings ?? []).flatMap(({ code, subject }) =>
    code === 'rule-ineffective' ? (subject ?? []) : [],
  );
  const tools = trial ? sourcesOf(trial.evidence).events.tools : [];
  const isUnknownTool = (name: string) =>
    !tools.includes(name) && (names.includes(name) ? reported.includes(name) : /^[a-z][a-zA-Z]*$/.test(name));
  return {
    trial,
    answer,
    unknownKeys: answer && (await findUnknownKeys(keys, answer, job)),
    isUnknownTool: reported.includes(controlTool) ? isUnknownTool : undefined,
  };
}

const withWrongValues = (keys: string[][]) => ({
  'home/.claude/settings.json': asJson(fromLeaves(keys.map((path) => ({ path, value: wrongValue })))),
});

/** One rejected key makes the whole file go, so those are set aside and the rest is asked about again. */
async function findUnknownKeys(
  keys: string[][],
  answer: SettingsAnswer,
  job: InspectionJob,
): Promise<string[] | undefined> {
  const kept = answer.sources.userSettings;
  if (kept)
    return keys
      .filter((path) => JSON.stringify(valueAt(kept, path)) === JSON.stringify(wrongValue))
      .map((path) => path.join('.'));
  const rejected = answer.errors
    .filter(({ file }) => file.endsWith('/home/.claude/settings.json'))
    .map(({ path }) => `${path}.`);
  const rest = keys.filter((path) => !rejected.some((key) => key.startsWith(`${path.join('.')}.`)));
  if (rest.length === 0 || rejected.length === 0) return [];
  if (rest.length === keys.length) return undefined;
  const again = settingsAnswer(
    await attempt(job, experiment(`keys-${rest.length}`, { ...asksForSettings, files: withWrongValues(rest) })),
  );
  return again && findUnknownKeys(rest, again, job);
}

export const valueAt = (map: Json | undefined, path: (string | number)[]): Json | undefined =>
  path.reduce<Json | undefined>(
    (value, key) => (isMap(value) || Array.isArray(value) ? (value as JsonObject)[key] : undefined),
    map,
  );

/** Each entry keeps its shape, and names no program or address. */
function disarmServers(value: JsonObject): JsonObject {
  const blank = (item: Json, key: string): Json => {
    if (Array.isArray(item)) return item.map((inner) => blank(inner, key));
    if (isMap(item))
      return key === 'env' || key === 'headers'
        ? {}
        : mapValues(
            filterMap(item, (name) => name !== 'oauth'),
            blank,
          );
    return typeof item !== 'string' || key === 'type' ? item : key === 'url' ? 'probe:none' : 'true';
  };
  return mapValues(value, blank);
}
