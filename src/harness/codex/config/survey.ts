import path from 'node:path';
import { unique } from '../../../support/json.js';
import {
  type ConfigFile,
  liesIn,
  mapAt,
  type Origins,
  originsOf,
  readJsonFile,
  spellSetting,
  stringsIn,
} from '../../shared/config/config-file.js';
import { type DeclaredProgram, toPrograms } from '../../shared/config/declared-programs.js';
import { surveyProse } from '../../shared/prose/items.js';
import { type SkillSurvey, surveySkills } from '../../shared/prose/skill-faults.js';
import { filesUnder, prefixesUp, readText, type Subject, statIn } from '../../subject.js';
import { memoryNames } from './files.js';
import { type CommandHook, type HookSource, surveyHooks } from './hook-survey.js';
import { type Plugins, surveyPlugins } from './plugins.js';
import { findPrograms } from './programs.js';
import { isPolicyFile } from './skill-policy.js';
import { readTomlFile } from './toml-file.js';

export interface CodexSurvey extends SkillSurvey, Plugins, Origins {
  /** Each list starts with the home's, and ends with the nearest folder's. */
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
const mayBeStray =
  /^(\.\.\/)*(codex\.md|\.(agents|codex)\/skills\/[^/]+\.md|\.codex\/(?!skills\/)([^/]+\/){0,3}([^./]+|[^/]+\.(md|toml|json|ya?ml|rules?|star(lark)?|(codex)?policy|txt)))$/i;

const basesOf = (subject: Subject): string[] => [...(subject.hasHome ? ['~/'] : []), ...prefixesUp(subject).reverse()];

/** The configs and the rules files, and no other. */
export function readPolicyFiles(subject: Subject): Pick<CodexSurvey, 'configs' | 'ruleFiles'> {
  const bases = basesOf(subject);
  return {
    configs: bases
      .map((base) => `${base}.codex/config.toml`)
      .filter((file) => statIn(subject, file)?.isFile())
      .map((file) => readTomlFile(subject, file)),
    ruleFiles: bases
      .flatMap((base) => filesUnder(subject, `${base}.codex/rules`))
      .filter((file) => /\.codex\/rules\/[^/]+\.rules$/.test(file))
      .map((file) => ({ file, text: readText(subject, file) })),
  };
}

export function surveyCodex(subject: Subject): CodexSurvey {
  const origins = originsOf(subject);
  const bases = basesOf(subject);
  const isFile = (file: string) => Boolean(statIn(subject, file)?.isFile());
  const under = (name: string) => bases.flatMap((base) => filesUnder(subject, `${base}.codex/${name}`));
  const { configs, ruleFiles } = readPolicyFiles(subject);
  const hookFiles = bases
    .map((base) => `${base}.codex/hooks.json`)
    .filter(isFile)
    .map((file) => readJsonFile(subject, file));
  const named = (pick: (config: ConfigFile) => string[]) =>
    configs
      .flatMap((config) =>
        pick(config).flatMap((written) => spellSetting(origins, path.posix.dirname(config.file), written) ?? []),
      )
      .filter(isFile);
  const declaredRoles = named(({ value }) =>
    Object.values(mapAt(value?.agents)).flatMap((role) => stringsIn(mapAt(role).config_file)),
  );
  const roles = unique([...under('agents'), ...declaredRoles])
    .filter((file) => file.endsWith('.toml'))
    .map((file) => readTomlFile(subject, file));
  const prompts = named(({ value }) => stringsIn(value?.model_instructions_file));
  const plugins = surveyPlugins(subject, configs);
  const fallbacks = configs.findLast(({ value }) => value?.project_doc_fallback_filenames)?.value
    ?.project_doc_fallback_filenames;
  const instructionNames = unique([...memoryNames, ...stringsIn(fallbacks).filter((name) => !name.includes('/'))]);
  const instructions = bases
    .flatMap((base) =>
      base === '~/' ? memoryNames.map((name) => `~/.codex/${name}`) : instructionNames.map((name) => base + name),
    )
    .filter(isFile);
  const skillFolders = bases.flatMap((base) => [`${base}.codex/skills`, `${base}.agents/skills`]);
  const sources = [
    ...[configs, hookFiles, roles, ruleFiles, plugins.marketplace ?? []].flat(),
    ...plugins.plugins.flatMap(({ manifests, hooks, servers }) => [...manifests, ...hooks, ...servers]),
  ];
  const read = [
    ...[...sources.map(({ file }) => file), ...instructions, ...prompts, ...under('hooks')],
    ...skillFolders
      .flatMap((folder) => filesUnder(subject, folder))
      .filter((file) => /\/(SKILL\.md|agents\/openai\.yaml)$/.test(file) && !file.includes('/.system/')),
    ...plugins.plugins.flatMap(({ isInstalled, folder }) => (isInstalled ? filesUnder(subject, folder) : [])),
  ];
  const listed = new Set(subject.files);
  const added = unique(read).filter((file) => !listed.has(file));
  const files = [...subject.files, ...added];
  const prose = surveyProse(subject, files, (file) => instructions.includes(file));
  const skillPolicies = files.filter(isPolicyFile);
  for (const file of [...skillPolicies, ...prompts, ...files.filter((one) => mayBeStray.test(one))])
    prose.texts.set(file, readText(subject, file));
  for (const { file, text } of sources) prose.texts.set(file, text);
  const ofHooks = surveyHooks(subject, [...configs, ...hookFiles], plugins.plugins);
  for (const { file, start, text, mode } of ofHooks.hooks.flatMap(({ code }) => code))
    if (file && start !== 'inline' && mode !== undefined) prose.texts.set(file, text);
  const skillHomes = [...skillFolders, ...plugins.plugins.map(({ folder }) => folder)];
  const ownSkills = prose.skills.flatMap(({ file }) =>
    skillHomes.some((one) => liesIn(subject, one, file)) ? file : [],
  );
  const declared = findPrograms(configs, hookFiles, plugins);
  return {
    ...origins,
    ...prose,
    ...plugins,
    ...ofHooks,
    ...{ files, added, configs, hookFiles, roles, ruleFiles, skillPolicies, skillFolders, instructionNames, declared },
    ...surveySkills(subject, ownSkills, prose),
    programs: toPrograms(declared),
    hasManaged: subject.managed !== undefined,
  };
}
