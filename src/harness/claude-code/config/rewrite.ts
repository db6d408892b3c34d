import type { SavedText } from '../../../support/files.js';
import { filterMap, type JsonObject } from '../../../support/json.js';
import { isInHome } from '../../subject.js';
import { stateCopy, withoutCredentials } from './home.js';
import { describingPart, inertSettingsCopy, onlyHooks } from './inert.js';
import { asJson, copyOf } from './json-file.js';
import { manifestFile } from './places.js';
import type { ClaudeSurvey } from './survey.js';

type Copies = [file: string, text: SavedText][];

/** The files that probe writes itself in the subject's copy. A later entry replaces an earlier one. */
export const rewrite = (survey: ClaudeSurvey, withPrograms: boolean): Record<string, SavedText> =>
  Object.fromEntries([
    ...(withPrograms ? withoutSecrets(survey) : inertCopies(survey)),
    ...writtenManifests(survey, withPrograms),
  ]);

function inertCopies(survey: ClaudeSurvey): Copies {
  const { settings, hookFiles, pluginFiles } = survey;
  const isManifest = ({ file }: { file: string }) => file.endsWith(manifestFile);
  return [
    ...fillers(survey, () => true),
    ...hookFiles.map((source): Copies[0] => [source.file, copyOf(source, onlyHooks)]),
    ...pluginFiles.filter(isManifest).map((source): Copies[0] => [source.file, copyOf(source, describingPart)]),
    ...settings
      .filter(({ scope }) => scope !== 'policySettings')
      .map((source): Copies[0] => [source.file, inertSettingsCopy(source)]),
  ];
}

/** Stands in for each of these imported files that is no prose. A filler has the file's size, and says nothing. */
const fillers = ({ imports, texts }: ClaudeSurvey, isWithheld: (file: string) => boolean): Copies =>
  imports.flatMap(({ arriving: file }): Copies => {
    if (file === undefined || /\.(md|mdx|mdc|markdown|txt)$/i.test(file) || !isWithheld(file)) return [];
    return [[file, { text: (texts.get(file) ?? '').replace(/\S+/g, (word) => 'x'.repeat(Buffer.byteLength(word))) }]];
  });

function withoutSecrets(survey: ClaudeSurvey): Copies {
  const { files, added, settings, home } = survey;
  return [
    // What git ignores may be a secret, as .env is.
    ...fillers(survey, (file) => added.includes(file) && !home?.files.includes(file)),
    // Claude Code's own state holds its login, wherever a copy of it lies.
    ...files.filter((file) => /(^|\/)\.claude\.json$/.test(file)).map((file): Copies[0] => [file, asJson({})]),
    ...(home?.state ? [[home.state.file, stateCopy(home, survey)] satisfies Copies[0]] : []),
    ...settings
      .filter(({ file }) => isInHome(file))
      .map((source): Copies[0] => [source.file, copyOf(source, withoutCredentials)]),
  ];
}

/** The manifest of each plugin that only its marketplace entry describes. */
function writtenManifests({ plugins }: ClaudeSurvey, withPrograms: boolean): Copies {
  const programs = (manifest: JsonObject) => filterMap(manifest, (key) => key === 'hooks' || key === 'mcpServers');
  return plugins
    .filter(({ isUnwritten }) => isUnwritten)
    .map(({ prefix, manifest }) => [
      prefix + manifestFile,
      asJson({ ...describingPart(manifest), ...(withPrograms && programs(manifest)) }),
    ]);
}
