import { filterMap } from '../../../support/json.js';
import { type DeclaredProgram, declareExtension, programKinds } from '../../shared/config/declared-programs.js';
import { hookName } from '../../shared/config/survey.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { filesUnder, prefixesUp, type Subject } from '../../subject.js';
import type { DefinitionFile } from './definitions.js';
import { hooksIn, type WrittenHook } from './hooks.js';
import type { ProgramFile } from './program-files.js';
import { type CopilotServer, commandOf, serversIn } from './servers.js';

export const languageServer = 'language server';

export const hookPrograms = (hooks: WrittenHook[]): DeclaredProgram[] =>
  hooks
    .map((hook) => ({ kind: programKinds.hook, name: hookName(hook), ...hook.at, command: hook.command }))
    .filter(({ command }) => command !== '');

export const serverPrograms = (servers: CopilotServer[], kind: string): DeclaredProgram[] =>
  servers
    .map((server) => ({ kind, name: server.name, ...server.at, command: commandOf(server) }))
    .filter(({ command }) => command !== '');

/** The programs of a file that may hold both hooks and servers, such as a plugin's. */
export function programsIn(source: ProgramFile): DeclaredProgram[] {
  const servers = serversIn({ ...source, meant: filterMap(source.meant ?? {}, (key) => key !== 'hooks') });
  const kind = /lsp[^/]*$/.test(source.file) ? languageServer : programKinds.server;
  return [...hookPrograms(hooksIn(source)), ...serverPrograms(servers, kind)];
}

/** The servers and hooks in an agent's or a skill's front matter. They can start only once it is called. */
export const frontMatterPrograms = (definitions: DefinitionFile[]): DeclaredProgram[] =>
  definitions.flatMap(({ file, text }) => {
    const { values, lineOf } = readFrontMatter(text);
    const meant = filterMap(values, (key) => /^(hooks|mcp-?servers)$/i.test(key));
    return programsIn({ file, text, meant, isShared: false, lineOf: ([key]) => lineOf(String(key)) } as ProgramFile);
  });

export const extensionsOf = (subject: Subject): DeclaredProgram[] =>
  [...prefixesUp(subject).map((prefix) => `${prefix}.github`), ...(subject.hasHome ? ['~/.copilot'] : [])]
    .flatMap((folder) => filesUnder(subject, `${folder}/extensions`))
    .filter((file) => /\/extensions\/[^/]+\/extension\.[cm]?js$/.test(file))
    .map(declareExtension);
