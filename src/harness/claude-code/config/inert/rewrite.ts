import { isDeepStrictEqual } from 'node:util';
import type { SavedText } from '../../../../support/files.js';
import type { JsonObject } from '../../../../support/json.js';
import { asJson, copyOf } from '../../../shared/config/saved-json.js';
import { isInHome } from '../../../subject.js';
import { stateCopy, withoutCredentials } from '../home.js';
import { manifestFile } from '../places.js';
import { declarationCopy, type FileCopy, marketplaceCopies, withLocalPlugins } from '../plugins/copies.js';
import { isManifest } from '../plugins/survey.js';
import type { ClaudeSurvey, SettingsFile } from '../survey.js';
import { confined, disarmSettings, onlyHooks } from './settings.js';

/** The files that probe writes itself in the subject's copy. A later entry replaces an earlier one. */
export const rewrite = (survey: ClaudeSurvey, withPrograms: boolean): Record<string, SavedText> =>
  Object.fromEntries([
    ...(withPrograms ? [...withoutSecrets(survey), ...unreadCopies(survey)] : inertCopies(survey)),
    ...manifestCopies(survey, withPrograms),
    ...marketplaceCopies(survey, withPrograms),
    ...settingsCopies(survey, withPrograms),
  ]);

function inertCopies(survey: ClaudeSurvey): FileCopy[] {
  // A file with only modules is valid, so it gets an empty `hooks` to stay valid without them.
  const inertHooks = (value: JsonObject) => ({
    ...(value.modules !== undefined && { hooks: {} }),
    ...onlyHooks(value),
  });
  return [
    ...fillers(survey, () => true),
    ...survey.hookFiles
      .filter(({ isPart }) => !isPart)
      .map((source): FileCopy => [source.file, copyOf(source, inertHooks)]),
  ];
}

/** A settings file's value as a session in the copy gets it. */
export function settingsInCell(source: SettingsFile, survey: ClaudeSurvey, withPrograms: boolean): JsonObject {
  const { file, scope, value = {} } = source;
  const shared = isInHome(file) || scope === 'policySettings' ? withoutCredentials(value) : value;
  return withLocalPlugins(withPrograms ? confined(shared) : disarmSettings(shared), source, survey);
}

/** With programs, a file of the project that needs no change stays as it was saved. */
const settingsCopies = (survey: ClaudeSurvey, withPrograms: boolean): FileCopy[] =>
  survey.settings.flatMap((source): FileCopy[] => {
    const value = settingsInCell(source, survey, withPrograms);
    const isKept = withPrograms && !isInHome(source.file) && !source.mendedAt && isDeepStrictEqual(value, source.value);
    return source.scope === 'policySettings' || isKept ? [] : [[source.file, copyOf(source, () => value)]];
  });

/** Replaces each withheld import that isn't prose by a filler, which has the file's size and says nothing. */
const fillers = ({ imports, texts }: ClaudeSurvey, isWithheld: (file: string) => boolean): FileCopy[] =>
  imports.flatMap(({ arriving: file }): FileCopy[] => {
    if (file === undefined || /\.(md|mdx|mdc|markdown|txt)$/i.test(file) || !isWithheld(file)) return [];
    return [[file, { text: (texts.get(file) ?? '').replace(/\S+/g, (word) => 'x'.repeat(Buffer.byteLength(word))) }]];
  });

/** A file that is too large for probe, or that it can't parse, is emptied: nobody was shown what it would start. */
const unreadCopies = ({ hookFiles, serverFiles, pluginFiles }: ClaudeSurvey): FileCopy[] =>
  [...hookFiles, ...serverFiles, ...pluginFiles.filter(({ text }) => text === '')]
    .filter(({ value }) => !value)
    .map((source) => [source.file, copyOf(source, () => ({}))]);

function withoutSecrets(survey: ClaudeSurvey): FileCopy[] {
  const { files, added, home } = survey;
  return [
    // What git ignores may be a secret, as .env is.
    ...fillers(survey, (file) => added.includes(file) && !home?.files.includes(file)),
    // Claude Code's own state holds its login, wherever a copy of it lies.
    ...files.filter((file) => /(^|\/)\.claude\.json$/.test(file)).map((file): FileCopy => [file, asJson({})]),
    ...(home?.state ? [[home.state.file, stateCopy(home, survey)] satisfies FileCopy] : []),
  ];
}

/** A folder of skills that no manifest or marketplace describes gets a manifest with its name. */
const manifestCopies = (survey: ClaudeSurvey, withPrograms: boolean): FileCopy[] => [
  ...survey.pluginFiles.filter(isManifest).flatMap((source): FileCopy[] => {
    const value = source.plugin && source.value && declarationCopy(source.value, source.plugin, survey, withPrograms);
    return withPrograms && isDeepStrictEqual(value, source.value)
      ? []
      : [[source.file, copyOf(source, () => value ?? {})]];
  }),
  ...survey.plugins
    .filter(({ isUnwritten, listing }) => isUnwritten && !listing)
    .map(({ prefix, manifest }): FileCopy => [prefix + manifestFile, asJson(manifest)]),
];
