import path from 'node:path';
import { type JsonObject, mapAt, stringsIn, unique } from '../../../support/json.js';
import {
  type ConfigFile,
  liesIn,
  type Origins,
  originsOf,
  readJsonFile,
  spellSetting,
} from '../../shared/config/config-file.js';
import { type DeclaredProgram, toPrograms } from '../../shared/config/declared-programs.js';
import { hookScriptsOf, isFileIn, listSurveyFiles } from '../../shared/config/survey.js';
import { surveyProse } from '../../shared/prose/items.js';
import { type SkillSurvey, surveySkills } from '../../shared/prose/skill-faults.js';
import { filesUnder, prefixesUp, readText, type Subject } from '../../subject.js';
import { memoryNames } from './files.js';
import { type CommandHook, type HookSource, surveyHooks } from './hook-survey.js';
import { type CodexPlugins, surveyPlugins } from './plugins.js';
import { findPrograms } from './programs.js';
import { isPolicyFile } from './skill-policy.js';
import { readTomlFile } from './toml-file.js';

export interface CodexSurvey extends SkillSurvey, CodexPlugins, Origins {
  /** Each list of files starts with the home's, and ends with the nearest folder's. */
  configs: ConfigFile[];
  hookFiles: ConfigFile[];
  hookSources: HookSource[];
  hooks: CommandHook[];
  roles: ConfigFile[];
  ruleFiles: ConfigFile[];
  /** Each skill's agents/openai.yaml. */
  skillPolicies: string[];
  skillFolders: string[];
  /** The names of a folder's instruction file, best first. */
  instructionNames: string[];
  declared: DeclaredProgram[];
  hasManaged: boolean;
}

/** The files that may have been meant for Codex, and lie where it doesn't look. */
const mayBeMisplaced =
  /^(\.\.\/)*(codex\.md|\.(agents|codex)\/skills\/[^/]+\.md|\.codex\/(?!skills\/)([^/]+\/){0,3}([^./]+|[^/]+\.(md|toml|json|ya?ml|rules?|star(lark)?|(codex)?policy|txt)))$/i;

/** What comes before `.codex` in each folder that Codex reads, weakest first. */
const basesOf = (subject: Subject): string[] => [...(subject.hasHome ? ['~/'] : []), ...prefixesUp(subject).reverse()];

const findInEachBase = (subject: Subject, name: string): string[] =>
  basesOf(subject)
    .map((base) => `${base}.codex/${name}`)
    .filter((file) => isFileIn(subject, file));

const findUnderEachBase = (subject: Subject, folder: string): string[] =>
  basesOf(subject).flatMap((base) => filesUnder(subject, `${base}.codex/${folder}`));

export const filesOf = (sources: { file: string }[]): string[] => sources.map(({ file }) => file);

/** The strongest config that sets a key. */
export const configSetting = (configs: ConfigFile[], key: string): ConfigFile | undefined =>
  configs.findLast(({ value }) => value?.[key] !== undefined);

/** Reads the configs and the rules files, and opens no other file. */
export const readPolicyFiles = (subject: Subject): Pick<CodexSurvey, 'configs' | 'ruleFiles'> => ({
  configs: findInEachBase(subject, 'config.toml').map((file) => readTomlFile(subject, file)),
  ruleFiles: findUnderEachBase(subject, 'rules')
    .filter((file) => /\.codex\/rules\/[^/]+\.rules$/.test(file))
    .map((file) => ({ file, text: readText(subject, file) })),
});

export function surveyCodex(subject: Subject): CodexSurvey {
  const { configs, ruleFiles } = readPolicyFiles(subject);
  const hookFiles = findInEachBase(subject, 'hooks.json').map((file) => readJsonFile(subject, file));
  const roles = readRoles(subject, configs);
  const prompts = findNamedFiles(subject, configs, (settings) => stringsIn(settings.model_instructions_file));
  const { instructionNames, instructions } = findInstructions(subject, configs);
  const pluginSurvey = surveyPlugins(subject, configs);
  const { plugins, marketplace } = pluginSurvey;
  const skillFolders = basesOf(subject).flatMap((base) => [`${base}.codex/skills`, `${base}.agents/skills`]);
  const sources = [
    ...[configs, hookFiles, roles, ruleFiles, marketplace ?? []].flat(),
    ...plugins.flatMap(({ manifests, hooks, servers }) => [...manifests, ...hooks, ...servers]),
  ];
  const { files, added } = listSurveyFiles(subject, [
    ...[...filesOf(sources), ...instructions, ...prompts, ...findUnderEachBase(subject, 'hooks')],
    ...skillFolders.flatMap((folder) => filesUnder(subject, folder)).filter(isSkillFile),
    ...plugins.flatMap(({ isInstalled, folder }) => (isInstalled ? filesUnder(subject, folder) : [])),
  ]);

  const prose = surveyProse(subject, files, (file) => instructions.includes(file));
  const skillPolicies = files.filter(isPolicyFile);
  const { hooks, hookSources } = surveyHooks(subject, [...configs, ...hookFiles], plugins);
  for (const file of [...skillPolicies, ...prompts, ...files.filter((one) => mayBeMisplaced.test(one))])
    prose.texts.set(file, readText(subject, file));
  for (const { file, text } of [...sources, ...hookScriptsOf(hooks)]) prose.texts.set(file, text);

  const searched = [...skillFolders, ...plugins.map(({ folder }) => folder)];
  const ownSkills = filesOf(prose.skills).filter((file) => searched.some((folder) => liesIn(subject, folder, file)));
  const declared = findPrograms(configs, hookFiles, pluginSurvey);
  return {
    ...originsOf(subject),
    ...prose,
    ...pluginSurvey,
    ...surveySkills(subject, ownSkills, prose),
    ...{ files, added, configs, hookFiles, hooks, hookSources, roles, ruleFiles },
    ...{ skillPolicies, skillFolders, instructionNames, declared },
    programs: toPrograms(declared),
    hasManaged: subject.managed !== undefined,
  };
}

const isSkillFile = (file: string): boolean =>
  /\/(SKILL\.md|agents\/openai\.yaml)$/.test(file) && !file.includes('/.system/');

/** The existing files that the configs name. `pick` takes the paths from one config's settings. */
function findNamedFiles(subject: Subject, configs: ConfigFile[], pick: (settings: JsonObject) => string[]): string[] {
  const named = configs.flatMap(({ file, value = {} }) =>
    pick(value).flatMap((written) => spellSetting(originsOf(subject), path.posix.dirname(file), written) ?? []),
  );
  return named.filter((file) => isFileIn(subject, file));
}

function readRoles(subject: Subject, configs: ConfigFile[]): ConfigFile[] {
  const declared = findNamedFiles(subject, configs, ({ agents }) =>
    Object.values(mapAt(agents)).flatMap((role) => stringsIn(mapAt(role).config_file)),
  );
  const files = unique([...findUnderEachBase(subject, 'agents'), ...declared]);
  return files.filter((file) => file.endsWith('.toml')).map((file) => readTomlFile(subject, file));
}

function findInstructions(subject: Subject, configs: ConfigFile[]) {
  const fallbacks = configs.map(({ value }) => value?.project_doc_fallback_filenames).findLast(Boolean);
  const instructionNames = unique([...memoryNames, ...stringsIn(fallbacks).filter((name) => !name.includes('/'))]);
  const candidates = basesOf(subject).flatMap((base) =>
    base === '~/' ? memoryNames.map((name) => `~/.codex/${name}`) : instructionNames.map((name) => base + name),
  );
  return { instructionNames, instructions: candidates.filter((file) => isFileIn(subject, file)) };
}
