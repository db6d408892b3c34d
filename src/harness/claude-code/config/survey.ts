import type { KeyPath } from '../../../core/edit.js';
import { unique } from '../../../support/json.js';
import type { Survey } from '../../inspector.js';
import { readLeniently } from '../../shared/config/lenient-json.js';
import { readJson } from '../../shared/config/saved-json.js';
import { hookScriptsOf, isFileIn } from '../../shared/config/survey.js';
import type { HookCode } from '../../shared/hooks/code.js';
import { type Import, importsFrom } from '../../shared/prose/imports.js';
import { isInHome, prefixesUp, readText, type Subject, statIn } from '../../subject.js';
import { type Hook, hooksIn, type PermissionRule, permissionRulesIn, type Server, serversIn } from './declared.js';
import { type Definition, definitionsUnder, nestedPrefixes } from './definitions.js';
import { type Home, readHome } from './home.js';
import { isInstructions } from './instructions.js';
import type { JsonFile } from './json-file.js';
import { type ClaudeMisplacedFile, findMisplacedFiles } from './misplaced.js';
import { type NamedPlace, type OutputStyle, outputStylesIn, personalPlaces } from './named.js';
import { marketplaceFile } from './places.js';
import { marketplacesOf } from './plugins/copies.js';
import { type AbsentPlugin, findEnabledPlugins } from './plugins/enabled.js';
import { type Marketplace, marketplaceAt } from './plugins/marketplaces.js';
import {
  findPlugins,
  hookFilesOf,
  type Plugin,
  pluginJsonFiles,
  serverFilesOf,
  skillFolderPlugins,
} from './plugins/survey.js';
import { listPrograms } from './programs.js';
import { systemFolders } from './sample-calls.js';
import { type Needs, needsOf, surveyHookCode } from './scripts.js';
import { unnamedGuards } from './unnamed-guards.js';

/** The name that Claude Code gives each source of settings. */
export type Scope = 'projectSettings' | 'localSettings' | 'userSettings' | 'policySettings';

export interface SettingsFile extends JsonFile {
  scope: Scope;
  /** The keys of the values that were mended, if any were. `text` and `lineOf` still describe the saved file. */
  mendedAt?: KeyPath[];
}

/** The configuration on disk, and what its author meant by it. */
export interface Configuration {
  start: string;
  files: string[];
  /** The settings files that a session in the inspected folder reads. */
  settings: SettingsFile[];
  /** The settings files of the folders above, which only sessions that start there read. */
  settingsAbove: JsonFile[];
  /** The plugins that the inspected folder is or lists, and those that a setting enables. */
  plugins: Plugin[];
  absentPlugins: AbsentPlugin[];
  /** Plugins that lie among the project's skills, and so are loaded with it. */
  skillPlugins: Plugin[];
  /** Every JSON file of a plugin that a session may read. */
  pluginFiles: JsonFile[];
  /** Set if the inspected folder is a marketplace. */
  marketplace?: Marketplace;
  /** A plugin's files that can declare hooks, and any file that declares MCP servers. */
  hookFiles: JsonFile[];
  serverFiles: JsonFile[];
  definitions: Definition[];
  /** The skills of folders below, which arrive once a file there is touched. */
  nestedSkills: Definition[];
  hooks: Hook[];
  permissionRules: PermissionRule[];
  servers: Server[];
  home?: Home;
}

export interface ClaudeSurvey extends Survey, Configuration {
  /** The inspected folder's subfolders that are named like the system's, such as `private`, ignored or not. */
  topFolders: string[];
  imports: Import[];
  misplaced: ClaudeMisplacedFile[];
  outputStyles: OutputStyle[];
  /** The places that each person fills for themselves, so that they may hold any name. */
  personalPlaces: NamedPlace[];
  /** Every hook, those in front matter too, with its command and the scripts that it starts. */
  hookCode: Map<Hook, HookCode[]>;
  /** The scripts that are written as guards, and that nothing names. */
  unnamedGuards: string[];
  needs: Map<Hook | Server, Needs>;
  /** An instruction file -> its real path, which two names of one file share. */
  realPaths: Map<string, string>;
}

/** `mended` takes the place of the settings files on disk. */
export function survey(subject: Subject, mended?: SettingsFile[]): ClaudeSurvey {
  const configuration = readConfiguration(subject, mended);
  const { settings, settingsAbove, pluginFiles, serverFiles, definitions, hooks, servers } = configuration;
  const instructions = configuration.files.filter(isInstructions);
  const { imports, texts: imported } = importsFrom(subject, instructions);
  const files = unique([...configuration.files, ...imported.keys()]);
  const listed = new Set(subject.files);
  // A file with a stray comma is inspected again as it was meant, so consent has to cover what it would start.
  const lenient = settings.map((source) => readLeniently(source) ?? source);
  const meant = lenient.every((source) => settings.includes(source))
    ? configuration
    : readConfiguration(subject, lenient);
  const hookCode = surveyHookCode(subject, hooks, definitions);
  const texts = [
    ...hookScriptsOf([...hookCode.values()].map((code) => ({ code }))),
    ...instructions.map((file) => ({ file, text: readText(subject, file) })),
    ...[...imported].map(([file, text]) => ({ file, text })),
    ...[...settings, ...settingsAbove, ...pluginFiles, ...serverFiles, ...definitions],
    ...marketplacesOf(configuration).map(({ source }) => source),
  ];
  return {
    ...configuration,
    files,
    added: files.filter((file) => !listed.has(file) && file !== subject.managed),
    hookCode,
    unnamedGuards: unnamedGuards(subject, hookCode),
    texts: new Map(texts.map(({ file, text }) => [file, text])),
    programs: listPrograms(meant),
    topFolders: systemFolders.filter((name) => statIn(subject, name)?.isDirectory()),
    imports,
    outputStyles: outputStylesIn(subject, files),
    personalPlaces: personalPlaces(subject, files),
    misplaced: findMisplacedFiles(subject, configuration),
    needs: new Map([...hooks, ...servers].map((program) => [program, needsOf(subject, program)])),
    realPaths: new Map([...instructions, ...imported.keys()].map((file) => [file, subject.locate(file) ?? file])),
  };
}

/** Reads the settings files, and no other file. */
export function readSettings(subject: Subject): Pick<Configuration, 'settings' | 'settingsAbove'> {
  const { managed } = subject;
  const present = new Set(subject.files);
  const isPresent = (file: string) =>
    isInHome(file) ? isFileIn(subject, file) : file === managed || present.has(file);
  const open = (file: string): JsonFile[] => (isPresent(file) ? [readJson(subject, file)] : []);
  const prefixes = prefixesUp(subject);
  const scoped = (scope: Scope, ...names: string[]) =>
    unique(names)
      .flatMap(open)
      .map((source) => ({ ...source, scope }));
  const settings = [
    ...scoped('projectSettings', '.claude/settings.json'),
    ...scoped('localSettings', '.claude/settings.local.json', `${prefixes.at(-1)}.claude/settings.local.json`),
    ...scoped('userSettings', '~/.claude/settings.json'),
    ...(managed === undefined ? [] : scoped('policySettings', managed)),
  ];
  const settingsAbove = prefixes
    .flatMap((prefix) => [`${prefix}.claude/settings.json`, `${prefix}.claude/settings.local.json`])
    .filter((file) => settings.every((source) => source.file !== file))
    .flatMap(open);

  return { settings, settingsAbove };
}

export function readConfiguration(subject: Subject, mended?: SettingsFile[]): Configuration {
  const home = readHome(subject);
  const { start, managed } = subject;
  const listed = unique([...subject.files, ...(home?.files ?? []), ...(managed === undefined ? [] : [managed])]);
  const present = new Set(listed);
  const open = (file: string): JsonFile[] => (present.has(file) ? [readJson(subject, file)] : []);
  const prefixes = prefixesUp(subject);
  const { settings: saved, settingsAbove } = readSettings(subject);
  const settings = mended ?? saved;
  const [marketplace] = open(marketplaceFile).map((source) => marketplaceAt('', source));
  const own = findPlugins(subject, present, marketplace);
  const enabled = findEnabledPlugins(subject, settings, { marketplace, plugins: own });
  const plugins = unique([...own, ...enabled.plugins]);
  const files = unique([...listed, ...enabled.files]);
  const skillPlugins = skillFolderPlugins(subject, files, plugins);
  const pluginFiles = pluginJsonFiles(subject, new Set(files), [...plugins, ...skillPlugins]);
  const hookFiles = hookFilesOf(pluginFiles, plugins);
  const serverFiles = [
    ...prefixes
      .filter((prefix) => plugins.every((plugin) => plugin.prefix !== prefix))
      .flatMap((prefix) => open(`${prefix}.mcp.json`)),
    ...serverFilesOf(pluginFiles, plugins),
  ];
  return {
    ...{ start, files, settings, settingsAbove, plugins, skillPlugins, pluginFiles, marketplace, home },
    ...{ hookFiles, serverFiles, absentPlugins: enabled.absent },
    definitions: [
      ...[...prefixes, '~/'].flatMap((prefix) => definitionsUnder(subject, files, `${prefix}.claude/`)),
      ...plugins.flatMap((plugin) => definitionsUnder(subject, files, plugin.prefix, plugin)),
    ],
    nestedSkills: nestedPrefixes(files)
      .flatMap((prefix) => definitionsUnder(subject, files, prefix))
      .filter(({ kind }) => kind === 'skill'),
    hooks: [...settings.map((source) => readLeniently(source) ?? source), ...hookFiles].flatMap(hooksIn),
    permissionRules: settings.flatMap(permissionRulesIn),
    servers: [...serverFiles.flatMap((source) => serversIn(source)), ...(home?.servers ?? [])],
  };
}
