import path from 'node:path';
import { groupBy } from '../../../support/json.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import type { ProseFile } from '../../shared/prose/items.js';
import { filesUnder, prefixesUp, readText, type Subject } from '../../subject.js';

/** A folder in which Copilot looks for one kind of file. */
export interface DefinitionFolder {
  kind: 'skill' | 'command' | 'agent';
  folder: string;
  /** The id of the plugin that the folder belongs to. */
  plugin?: string;
}

/** A Markdown file in such a folder that is, or may be meant as, a skill, command or agent. */
export interface DefinitionFile extends ProseFile, DefinitionFolder {
  text: string;
}

const inProject = {
  skill: ['.github/skills', '.agents/skills', '.claude/skills'],
  command: ['.claude/commands'],
  agent: ['.github/agents', '.claude/agents'],
};
const inHome = { skill: ['~/.copilot/skills', '~/.agents/skills'], command: [], agent: ['~/.copilot/agents'] };

/** Lists the folders in order of precedence: of two files with one name, the one in the earlier folder wins. */
export const usualFolders = (subject: Subject): DefinitionFolder[] =>
  (['skill', 'command', 'agent'] as const).flatMap((kind) =>
    [
      ...prefixesUp(subject).flatMap((prefix) => inProject[kind].map((folder) => prefix + folder)),
      ...(subject.hasHome ? inHome[kind] : []),
    ].map((folder) => ({ kind, folder })),
  );

export function readDefinitions(subject: Subject, folders: DefinitionFolder[]): DefinitionFile[] {
  const found = folders.flatMap((place) =>
    filesUnder(subject, place.folder)
      .filter((file) => mayDefine(place, file))
      .map((file) => ({ ...place, file })),
  );
  return [...groupBy(found, ({ file }) => file)].map(([file, [place]]) => {
    const text = readText(subject, file);
    const name = nameOf(path.join(subject.origin, file), text);
    return { ...place, text, name, identity: subject.locate(file) ?? file };
  });
}

/** In a skill's own folder, any Markdown file but SKILL.md is the skill's material. */
const mayDefine = ({ kind, folder }: DefinitionFolder, file: string): boolean =>
  kind === 'skill' && path.posix.dirname(file) !== folder ? /\/SKILL\.md$/i.test(file) : /\.md$/i.test(file);

function nameOf(file: string, text: string): string {
  const { name } = readFrontMatter(text).values;
  if (typeof name === 'string' && name.trim() !== '') return name.trim();
  const stem = path.basename(file).replace(/(\.agent)?\.md$/i, '');
  return /^skill$/i.test(stem) ? path.basename(path.dirname(file)) : stem;
}
