import path from 'node:path';
import type { MisplacedFile } from '../../inspector.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { isInHome, type Subject } from '../../subject.js';
import type { DefinitionFile } from './definitions.js';
import { folderServedBy } from './instructions.js';

/** A file whose name or folder says that it is for Copilot, and that lies where Copilot isn't known to look. */
export interface CopilotMisplacedFile extends MisplacedFile<FileKind> {
  /** Whether git would ignore the file at its proper path. */
  isProperIgnored: boolean;
}

type FileKind = 'instructions' | 'skill' | 'agent';

const ownFolders = String.raw`(?:\.github/copilot|\.copilot)`;

/** Each pattern is tried on a path from a folder in which Copilot looks, and the first that fits counts. */
const mistakes: [kind: FileKind, pattern: RegExp, proper: string][] = [
  [
    'instructions',
    /^(?:\.github\/(?:copilot\/|instructions\/|workflows\/)?|\.copilot\/|\.vscode\/)?\.?co-?pilot[-_. ]?instructions?(?:\.md|\.txt|\.md\.txt|\.md\.md)?$/i,
    '.github/copilot-instructions.md',
  ],
  [
    'instructions',
    new RegExp(`^(?:${ownFolders}/instructions|\\.github/copilot)\\.md$`),
    '.github/copilot-instructions.md',
  ],
  ['instructions', /^agents\.md$/i, 'AGENTS.md'],
  [
    'instructions',
    /^\.github\/instructions\/(.+?)(?:[-_.]instructions?)?\.md$/i,
    '.github/instructions/$1.instructions.md',
  ],
  [
    'instructions',
    new RegExp(`^(?:\\.github(?:/instruction)?|${ownFolders}(?:/instructions)?)/([^/]+)\\.instructions\\.md$`),
    '.github/instructions/$1.instructions.md',
  ],
  ['skill', new RegExp(`^(?:\\.github/skill|${ownFolders}/skills)/([^/]+)/SKILL\\.md$`), '.github/skills/$1/SKILL.md'],
  [
    'agent',
    new RegExp(`^(?:\\.github(?:/agent)?|${ownFolders}(?:/agents)?)/([^/]+\\.agent\\.md)$`),
    '.github/agents/$1',
  ],
];

const isAboutTheFolder = (file: string): boolean =>
  /(^|\/)(readme|index|changelog|license|_.*|.*template.*)\.md$/i.test(file);

export function findMisplaced(
  subject: Subject,
  files: string[],
  definitions: DefinitionFile[],
): CopilotMisplacedFile[] {
  const found = [...files.flatMap(inWrongFolder), ...definitions.flatMap((one) => underWrongName(one, files))].filter(
    ({ file, proper }) => file !== proper && !isAboutTheFolder(file),
  );
  const inRepository = found.map(({ proper }) => proper).filter((file) => !isInHome(file));
  const ignored = found.length > 0 ? (subject.ignoredAmong?.(inRepository) ?? []) : [];
  return found.map((one) => ({ ...one, isProperIgnored: ignored.includes(one.proper) }));
}

function inWrongFolder(file: string): MisplacedFile<FileKind>[] {
  if (folderServedBy(file) !== undefined) return [];
  if (/^~\/\.copilot\/instructions\/.+\.md$/.test(file))
    return [{ kind: 'instructions', file, proper: file.replace(/([-_.]instructions?)?\.md$/, '.instructions.md') }];
  const [, prefix = '', rest = ''] = /^((?:\.\.\/)*)(.*)$/s.exec(file) ?? [];
  const [kind, pattern, proper = ''] = mistakes.find(([, one]) => one.test(rest)) ?? [];
  return kind && pattern ? [{ kind, file, proper: prefix + rest.replace(pattern, proper) }] : [];
}

/** Finds a SKILL.md that is spelt in other capitals, or a skill that has no folder of its own. */
function underWrongName({ kind, file, folder, text }: DefinitionFile, files: string[]): MisplacedFile<FileKind>[] {
  const { dir, name, base } = path.posix.parse(file);
  if (kind !== 'skill' || base === 'SKILL.md') return [];
  for (let above = dir; above.length >= folder.length; above = path.posix.dirname(above))
    if (files.includes(`${above}/SKILL.md`) || above === '.') return [];
  if (dir !== folder) return [{ kind, file, proper: `${dir}/SKILL.md` }];
  const stem = name.replace(/[-_.]skill$/i, '');
  // A file with no sign of a skill may be material that the folder's skills share, unless the folder has none.
  const hasSkills = files.some((other) => other.startsWith(`${dir}/`) && /\/SKILL\.md$/i.test(other));
  const isSkill = 'description' in readFrontMatter(text).values || stem !== name || !hasSkills;
  return isSkill ? [{ kind, file, proper: `${dir}/${stem}/SKILL.md` }] : [];
}
