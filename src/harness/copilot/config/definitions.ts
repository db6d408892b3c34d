import path from 'node:path';
import { unique } from '../../../support/json.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import type { ProseFile } from '../../shared/prose/items.js';
import { filesUnder, prefixesUp, readText, type Subject } from '../../subject.js';

export type DefinitionKind = 'skill' | 'command' | 'agent';

/** A folder in which Copilot looks for one kind of file. */
export interface DefinitionFolder {
  kind: DefinitionKind;
  folder: string;
  /** The id of the plugin that it belongs to. */
  plugin?: string;
}

/** A Markdown file in such a folder that is, or may be meant as, a skill, command or agent. */
export interface Definition extends ProseFile, DefinitionFolder {
  text: string;
}

const inProject = {
  skill: ['.github/skills', '.agents/skills', '.claude/skills'],
  command: ['.claude/commands'],
  agent: ['.github/agents', '.claude/agents'],
};
const inHome = { skill: ['~/.copilot/skills', '~/.agents/skills'], command: [], agent: ['~/.copilot/agents'] };

/** Within a kind, the folder whose file wins a name comes first. */
export const usualFolders = (subject: Subject): DefinitionFolder[] =>
  (['skill', 'command', 'agent'] as const).flatMap((kind) =>
    [
      ...prefixesUp(subject).flatMap((prefix) => inProject[kind].map((folder) => prefix + folder)),
      ...(subject.hasHome ? inHome[kind] : []),
    ].map((folder) => ({ kind, folder })),
  );

export function readDefinitions(subject: Subject, folders: DefinitionFolder[]): Definition[] {
  const found = folders.flatMap(({ kind, folder, plugin }) =>
    filesUnder(subject, folder)
      .filter((file) =>
        kind === 'skill' && path.posix.dirname(file) !== folder ? /\/SKILL\.md$/i.test(file) : /\.md$/i.test(file),
      )
      .map((file) => ({ kind, folder, plugin, file })),
  );
  return unique(found.map(({ file }) => file)).flatMap((file) => {
    const place = found.find((one) => one.file === file);
    const text = readText(subject, file);
    const name = nameOf(path.join(subject.origin, file), text);
    return place ? { ...place, text, name, identity: subject.locate(file) ?? file } : [];
  });
}

function nameOf(file: string, text: string): string {
  const { name } = readFrontMatter(text).values;
  if (typeof name === 'string' && name.trim() !== '') return name.trim();
  const stem = path.basename(file).replace(/(\.agent)?\.md$/i, '');
  return /^skill$/i.test(stem) ? path.basename(path.dirname(file)) : stem;
}
