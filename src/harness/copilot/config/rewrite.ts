import type { SavedText } from '../../../support/files.js';
import { filterMap, type JsonObject, mapValues } from '../../../support/json.js';
import { cellPath } from '../../shared/config/config-file.js';
import { shareableServer } from '../../shared/config/declared-programs.js';
import { fromTop, isInHome } from '../../subject.js';
import { parseSettings } from './files.js';
import { inertHooks } from './hooks.js';
import { inertManifests, pluginSettings, programFilesOf, skillFoldersIn } from './plugins.js';
import { type ProgramFile, savedLike } from './program-files.js';
import { hookSources, type ProgramSurvey, serverSources } from './program-survey.js';
import { type CopilotServer, withServers } from './servers.js';
import type { CopilotSurvey } from './survey.js';

/** Changes a file of hooks that will run. */
type HookChange = (file: JsonObject) => JsonObject;

/** File -> its text in a copy. Even with programs, Copilot gets only those that the survey lists, and nothing to fetch. */
export function rewrite(
  survey: CopilotSurvey,
  withPrograms: boolean,
  change?: HookChange,
): Record<string, string | SavedText> {
  const texts = rewritePrograms(survey, withPrograms, change);
  for (const source of survey.settingsFiles) {
    const more = proseSettings(survey, source);
    const kept = parseSettings(texts[source.file]?.text);
    if (Object.keys(more).length > 0) texts[source.file] = savedLike(source, () => ({ ...kept, ...more }));
  }
  const unread = programFilesOf(survey).filter(({ file, meant }) => withPrograms && (!meant || isInHome(file)));
  return {
    ...Object.fromEntries(unread.map(({ file }) => [file, '{}'])),
    ...Object.fromEntries(survey.marketplaces.flatMap((marketplace) => inertManifests(survey, marketplace))),
    ...texts,
  };
}

/** The keys that name no program, address or credential. Any other could fetch a plugin or start a helper. */
const harmlessKey = /^(version|disableAllHooks|disabledSkills|disabledMcpServers)$/;

export const withHooksOnly = (value: JsonObject): JsonObject =>
  filterMap(value, (key) => key === 'hooks' || harmlessKey.test(key));

const inert = (value: JsonObject): JsonObject =>
  mapValues(withHooksOnly(value), (inner, key) => (key === 'hooks' ? inertHooks(inner) : inner));

/** Rewrites the files of hooks and servers. With programs, each holds only the programs that the user was shown. */
export function rewritePrograms(
  survey: ProgramSurvey,
  withPrograms: boolean,
  change: HookChange = (file) => file,
): Record<string, SavedText> {
  const running = (value: JsonObject) => change(withHooksOnly(value));
  const ofServers = withPrograms ? serverSources(survey) : [];
  const safe = ({ source, entry }: CopilotServer) => shareableServer(source.file, entry);
  return Object.fromEntries([
    ...hookSources(survey).map((source) => [source.file, savedLike(source, withPrograms ? running : inert)]),
    ...ofServers.map((source) => [source.file, savedLike(source, () => withServers(source, safe))]),
  ]);
}

/** The keys of a settings file that lead to skills and agents, with the cell's paths. */
function proseSettings(survey: CopilotSurvey, source: ProgramFile): JsonObject {
  const { meant = {} } = source;
  const folders = skillFoldersIn(survey, source);
  // A project's settings may name a folder only from the top of the repository.
  const inSettings = (folder: string) =>
    isInHome(source.file) || isInHome(folder) ? cellPath(survey, folder) : fromTop(survey, folder);
  return {
    ...(folders.length > 0 && { skillDirectories: folders.map(inSettings) }),
    ...('enabledPlugins' in meant && survey.marketplaces.length > 0 && pluginSettings(survey, survey.marketplaces)),
  };
}
