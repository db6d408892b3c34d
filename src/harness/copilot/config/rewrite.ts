import { parse as parseLeniently } from 'jsonc-parser';
import type { SavedText } from '../../../support/files.js';
import type { JsonObject } from '../../../support/json.js';
import { cellPath, mapAt, stringsIn } from '../../shared/config/config-file.js';
import { fromTop, isInHome } from '../../subject.js';
import { inertManifests, namedFolder, pluginSettings } from './plugins.js';
import { type ProgramFile, savedLike } from './program-files.js';
import { rewritePrograms } from './program-survey.js';
import type { CopilotSurvey } from './survey.js';

/** With programs too, Copilot is left only the hooks and servers that the survey lists, and nothing to fetch. */
export function rewrite(survey: CopilotSurvey, withPrograms: boolean): Record<string, string | SavedText> {
  const texts = rewritePrograms(survey, withPrograms);
  for (const source of survey.settingsFiles) {
    const more = proseSettings(survey, source);
    const kept = mapAt(parseLeniently(texts[source.file]?.text.replace(/^\uFEFF/, '') ?? ''));
    if (Object.keys(more).length > 0) texts[source.file] = savedLike(source, () => ({ ...kept, ...more }));
  }
  const unread = survey.marketplaces
    .flatMap(({ plugins }) => plugins.flatMap(({ programFiles }) => programFiles))
    .filter(({ file, meant }) => withPrograms && (!meant || isInHome(file)));
  return {
    ...Object.fromEntries(unread.map(({ file }) => [file, '{}'])),
    ...Object.fromEntries(survey.marketplaces.flatMap((marketplace) => inertManifests(survey, marketplace))),
    ...texts,
  };
}

/** The keys of a settings file that lead to skills and agents, with the cell's paths. */
function proseSettings(survey: CopilotSurvey, source: ProgramFile): JsonObject {
  const { meant = {} } = source;
  const folders = stringsIn(meant.skillDirectories).flatMap((written) => namedFolder(survey, source, written) ?? []);
  // A project's settings may name a folder only from the top of the repository.
  const inSettings = (folder: string) =>
    isInHome(source.file) || isInHome(folder) ? cellPath(survey, folder) : fromTop(survey, folder);
  return {
    ...(folders.length > 0 && { skillDirectories: folders.map(inSettings) }),
    ...('enabledPlugins' in meant && survey.marketplaces.length > 0 && pluginSettings(survey, survey.marketplaces)),
  };
}
