import { type DeclaredProgram, programKinds } from '../../shared/config/declared-programs.js';
import { isFileIn } from '../../shared/config/survey.js';
import { filesUnder, prefixesUp, type Subject } from '../../subject.js';
import { hookPrograms, languageServer, serverPrograms } from './declared.js';
import { settingsNames } from './files.js';
import { type CopilotHook, hooksIn, withCode } from './hooks.js';
import { type ProgramFile, readProgramFile } from './program-files.js';
import { type CopilotServer, serversIn } from './servers.js';

/** What the JSON files say. Each list starts with the home's, and ends with the nearest folder's. */
export interface ProgramSurvey {
  settingsFiles: ProgramFile[];
  hookFiles: ProgramFile[];
  serverFiles: ProgramFile[];
  languageServerFiles: ProgramFile[];
  /** Files with hooks or servers, in places where Copilot may not look. They are in no copy. */
  strayFiles: ProgramFile[];
  hooks: CopilotHook[];
  servers: CopilotServer[];
  declared: DeclaredProgram[];
}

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
    files.filter((file) => isFileIn(subject, file)).map((file) => readProgramFile(subject, file));
  const jsonUnder = (folders: string[], ending = /\.json$/i) =>
    folders.flatMap((folder) => filesUnder(subject, folder)).filter((file) => ending.test(file));
  const settingsFiles = read([...inHome('settings.json'), ...inFolders(settingsNames)]);
  const hookFiles = read(jsonUnder([...inHome('hooks'), ...inFolders(['.github/hooks'])]));
  const serverFiles = read([...inHome('mcp-config.json'), ...inFolders(['.github/mcp.json', '.mcp.json'])]);
  const languageServerFiles = read([...inHome('lsp-config.json'), ...inFolders(['.github/lsp.json'])]);
  const strayFolders = inFolders(['.copilot/hooks', '.github/copilot/hooks', '.github/hook']);
  const misnamed = jsonUnder(inFolders(['.github/hooks']), /\.(jsonc|json5)$/);
  const strayFiles = read([...inFolders(strayNames), ...jsonUnder(strayFolders), ...misnamed]);
  const hooks = [...settingsFiles, ...hookFiles].flatMap(hooksIn).map((hook) => withCode(subject, hook));
  const servers = serverFiles.flatMap(serversIn);
  const declared = [
    ...hookPrograms(hooks),
    ...serverPrograms(servers, programKinds.server),
    ...serverPrograms(languageServerFiles.flatMap(serversIn), languageServer),
  ];
  return { settingsFiles, hookFiles, serverFiles, languageServerFiles, strayFiles, hooks, servers, declared };
}

/** The files in which Copilot looks for hooks. */
export const hookSources = (survey: ProgramSurvey): ProgramFile[] => [...survey.settingsFiles, ...survey.hookFiles];

/** The files in which Copilot looks for MCP servers and language servers. */
export const serverSources = (survey: ProgramSurvey): ProgramFile[] => [
  ...survey.serverFiles,
  ...survey.languageServerFiles,
];
