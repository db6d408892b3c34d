import { filterMap } from '../../../support/json.js';
import { type DeclaredProgram, programKinds } from '../../shared/config/declared-programs.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { filesUnder, prefixesUp, type Subject } from '../../subject.js';
import type { Definition } from './definitions.js';
import { hookName, hooksIn } from './hooks.js';
import type { Plugin } from './plugins.js';
import type { ProgramFile } from './program-files.js';
import { commandOf, serversIn } from './servers.js';

// The programs that are named outside the settings and the files of hooks and servers.

const programsIn = (source: ProgramFile): DeclaredProgram[] =>
  [
    ...hooksIn(source).map((hook) => ({
      kind: programKinds.hook,
      name: hookName(hook),
      ...hook.at,
      command: hook.command,
    })),
    ...serversIn({ ...source, meant: filterMap(source.meant ?? {}, (key) => key !== 'hooks') }).map((server) => ({
      kind: /lsp[^/]*$/.test(source.file) ? 'language server' : programKinds.server,
      ...{ name: server.name, ...server.at },
      command: commandOf(server),
    })),
  ].filter(({ command }) => command !== '');

export const pluginPrograms = (plugins: Plugin[]): DeclaredProgram[] =>
  plugins.flatMap(({ programFiles }) => programFiles.flatMap(programsIn));

/** An agent's or a skill's own servers and hooks can start only once it is called. */
export const frontMatterPrograms = (definitions: Definition[]): DeclaredProgram[] =>
  definitions.flatMap(({ file, text }) => {
    const { values, lineOf } = readFrontMatter(text);
    const meant = filterMap(values, (key) => /^(hooks|mcp-?servers)$/i.test(key));
    return programsIn({ file, text, meant, isShared: false, lineOf: ([key]) => lineOf(String(key)) } as ProgramFile);
  });

export const extensionsOf = (subject: Subject): DeclaredProgram[] =>
  [...prefixesUp(subject).map((prefix) => `${prefix}.github`), ...(subject.hasHome ? ['~/.copilot'] : [])]
    .flatMap((folder) => filesUnder(subject, `${folder}/extensions`))
    .filter((file) => /\/extensions\/[^/]+\/extension\.[cm]?js$/.test(file))
    .map((file) => ({ kind: programKinds.extension, name: file, file, line: 1, command: file }));
