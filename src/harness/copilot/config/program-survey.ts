import type { SavedText } from '../../../support/files.js';
import { filterMap, type JsonObject, mapValues } from '../../../support/json.js';
import { type DeclaredProgram, programKinds, withoutCredentials } from '../../shared/config/declared-programs.js';
import { filesUnder, isInHome, prefixesUp, type Subject, statIn } from '../../subject.js';
import { type Hook, hookName, hooksIn, inertHooks, withCode } from './hooks.js';
import { type ProgramFile, readProgramFile, savedLike } from './program-files.js';
import { commandOf, type Server, serversIn, withServers } from './servers.js';

/** What the JSON files say. Each list starts with the home's, and ends with the nearest folder's. */
export interface ProgramSurvey {
  settingsFiles: ProgramFile[];
  hookFiles: ProgramFile[];
  serverFiles: ProgramFile[];
  languageServerFiles: ProgramFile[];
  /** Files with hooks or servers, in places where Copilot may not look. They are in no copy. */
  strayFiles: ProgramFile[];
  hooks: Hook[];
  servers: Server[];
  declared: DeclaredProgram[];
}

const settingsNames = ['.claude', '.github/copilot'].flatMap((folder) =>
  ['settings.json', 'settings.local.json'].map((name) => `${folder}/${name}`),
);
const strayNames = [
  ...['.github/hooks.json', '.github/copilot/hooks.json', '.github/copilot-hooks.json', '.copilot/hooks.json'],
  ...['.copilot/mcp-config.json', '.copilot/mcp.json', '.github/copilot/mcp.json', '.github/mcp-config.json'],
  ...['.github/.mcp.json', '.vscode/mcp.json'],
];

export function surveyPrograms(subject: Subject): ProgramSurvey {
  const bases = prefixesUp(subject).reverse();
  const inFolders = (names: string[]) => bases.flatMap((base) => names.map((name) => base + name));
  const inHome = (name: string) => (subject.hasHome ? [`~/.copilot/${name}`] : []);
  const read = (files: string[]) =>
    files.filter((file) => statIn(subject, file)?.isFile()).map((file) => readProgramFile(subject, file));
  const jsonUnder = (folders: string[]) =>
    folders.flatMap((folder) => filesUnder(subject, folder)).filter((file) => /\.json$/i.test(file));
  const settingsFiles = read([...inHome('settings.json'), ...inFolders(settingsNames)]);
  const hookFiles = read(jsonUnder([...inHome('hooks'), ...inFolders(['.github/hooks'])]));
  const serverFiles = read([...inHome('mcp-config.json'), ...inFolders(['.github/mcp.json', '.mcp.json'])]);
  const languageServerFiles = read([...inHome('lsp-config.json'), ...inFolders(['.github/lsp.json'])]);
  const strayFolders = inFolders(['.copilot/hooks', '.github/copilot/hooks', '.github/hook']);
  const misnamed = inFolders(['.github/hooks'])
    .flatMap((folder) => filesUnder(subject, folder))
    .filter((file) => /\.(jsonc|json5)$/.test(file));
  const strayFiles = read([...inFolders(strayNames), ...jsonUnder(strayFolders), ...misnamed]);
  const hooks = [...settingsFiles, ...hookFiles].flatMap((source) =>
    hooksIn(source).map((hook) => withCode(subject, hook)),
  );
  const servers = serverFiles.flatMap(serversIn);
  const asProgram = (kind: string) => (server: Server) => ({
    ...{ kind, name: server.name, ...server.at },
    command: commandOf(server),
  });
  const declared = [
    ...hooks.map((hook) => ({ kind: programKinds.hook, name: hookName(hook), ...hook.at, command: hook.command })),
    ...servers.map(asProgram(programKinds.server)),
    ...languageServerFiles.flatMap(serversIn).map(asProgram('language server')),
  ].filter(({ command }) => command !== '');
  return { settingsFiles, hookFiles, serverFiles, languageServerFiles, strayFiles, hooks, servers, declared };
}

const readFiles = (survey: ProgramSurvey): ProgramFile[] => [
  ...[...survey.settingsFiles, ...survey.hookFiles],
  ...[...survey.serverFiles, ...survey.languageServerFiles],
];

/** File -> its text, for each of these files and each script that a hook starts. */
export const programTexts = (survey: ProgramSurvey): [file: string, text: string][] => [
  ...[...readFiles(survey), ...survey.strayFiles].map(({ file, text }): [string, string] => [file, text]),
  ...survey.hooks
    .flatMap(({ code }) => code ?? [])
    .flatMap(({ file, start, text, mode }): [string, string][] =>
      file && start !== 'inline' && mode !== undefined ? [[file, text]] : [],
    ),
];

/** The keys that name no program, address or credential. Any other could fetch a plugin or start a helper. */
const harmlessKey = /^(version|disableAllHooks|disabledSkills|disabledMcpServers)$/;

export const withHooksOnly = (value: JsonObject): JsonObject =>
  filterMap(value, (key) => key === 'hooks' || harmlessKey.test(key));

const inert = (value: JsonObject): JsonObject =>
  mapValues(withHooksOnly(value), (inner, key) => (key === 'hooks' ? inertHooks(inner) : inner));

/** The texts of these files in a copy. With programs, each holds only those that the user was shown. */
export function rewritePrograms(survey: ProgramSurvey, withPrograms: boolean): Record<string, SavedText> {
  const ofHooks = [...survey.settingsFiles, ...survey.hookFiles];
  const ofServers = withPrograms ? [...survey.serverFiles, ...survey.languageServerFiles] : [];
  const safe = ({ source, entry }: Server) => (isInHome(source.file) ? withoutCredentials(entry) : entry);
  return Object.fromEntries([
    ...ofHooks.map((source) => [source.file, savedLike(source, withPrograms ? withHooksOnly : inert)]),
    ...ofServers.map((source) => [source.file, savedLike(source, () => withServers(source, safe))]),
  ]);
}
