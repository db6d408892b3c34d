import path from 'node:path';
import type { SessionItem } from '../../../core/inspection.js';
import type { Survey, Trial } from '../../inspector.js';
import { fromCell, readText, type Subject } from '../../subject.js';
import { readFrontMatter } from './front-matter.js';

// For the harnesses whose first request shows every skill and instruction file that a session will get.

/** A skill or an instruction file, whether or not this harness reads it. */
export interface ProseFile {
  file: string;
  name: string;
  /** The same for every name of one file. */
  identity: string;
}

export interface ProseSurvey extends Survey {
  skills: ProseFile[];
  instructions: ProseFile[];
}

const instructionFile = /(^|\/)(AGENTS|CLAUDE|GEMINI)(\.local|\.override)?\.md$|^(\.\.\/)*\.[\w-]+\/rules\/.+\.md$/i;

export function surveyProse(subject: Subject, files: string[], isAlsoInstructions: (file: string) => boolean) {
  const texts = new Map<string, string>();
  const read = (file: string, name = file): ProseFile => {
    texts.set(file, readText(subject, file));
    return { file, name, identity: subject.locate(file) ?? file };
  };
  const skills = files
    .filter((file) => /(^|\/)SKILL\.md$/i.test(file))
    .map((file) => {
      const skill = read(file, path.basename(path.dirname(path.join(subject.origin, file))));
      const { name } = readFrontMatter(texts.get(file) ?? '').values;
      return typeof name === 'string' ? { ...skill, name } : skill;
    });
  const instructions = files.filter((file) => instructionFile.test(file) || isAlsoInstructions(file));
  return { texts, skills, instructions: instructions.map((file) => read(file)) };
}

export interface SentFile {
  name: string;
  /** `null` for the harness's own. */
  file: string | null;
  bytes: number;
}

/** `spell` gives the subject's name for a path of the cell. */
export function sentFiles(
  survey: Survey,
  { parts }: Trial,
  source: 'skills' | 'memory',
  spell = (file: string) => fromCell(survey, file),
): SentFile[] {
  return parts
    .filter((part) => part.source === source && (part.name ?? part.file) !== undefined)
    .map(({ name, file = '', bytes }) => {
      const spelt = spell(file);
      const isOwn = spelt === undefined || (spelt.startsWith('~/') && !survey.files.includes(spelt));
      return { name: name ?? spelt ?? file, file: isOwn ? null : spelt, bytes };
    });
}

/** The files that were sent under none of their names. */
export function unsentFiles(known: ProseFile[], sent: SentFile[]): ProseFile[] {
  const names = new Set(sent.map(({ file }) => file));
  const identities = new Set(known.flatMap(({ file, identity }) => (names.has(file) ? identity : [])));
  return known.filter(({ identity }) => !identities.has(identity));
}

export type Absence = Pick<SessionItem, 'state' | 'reason'>;

export const notOffered = (reason?: string): Absence => ({ state: 'not offered', ...(reason && { reason }) });

export function proseItems(
  kind: 'skill' | 'instructions',
  known: ProseFile[],
  sent: SentFile[],
  explain: (unsent: ProseFile) => Absence,
): SessionItem[] {
  return [
    ...sent.map((part): SessionItem => ({ kind, ...part, state: 'offered' })),
    ...unsentFiles(known, sent).map((unsent) => ({
      kind,
      name: unsent.name,
      file: unsent.file,
      bytes: 0,
      ...explain(unsent),
    })),
  ];
}

/** Why an instruction file wasn't sent. `names` are those that the harness reads in a folder, best first. */
export function explainInstructions(title: string, names: string[], file: string, survey: ProseSurvey): Absence {
  const [folder, name] = [path.posix.dirname(file), path.posix.basename(file)];
  if (!names.includes(name)) return notOffered(`${title} reads only ${names.join(', ')}.`);
  if (!/^(\.|\.\.(\/\.\.)*|~\/.*)$/.test(folder))
    return notOffered(`${title} reads it only in a session that starts in ${folder} or below.`);
  const better = names
    .slice(0, names.indexOf(name))
    .map((other) => path.posix.join(folder, other))
    .find((other) => survey.files.includes(other));
  if (better) return notOffered(`${title} reads one instruction file of a folder, and ${better} comes first.`);
  return notOffered(survey.texts.get(file)?.trim() === '' ? 'The file is empty.' : undefined);
}

export const toolItems = ({ parts }: Trial): SessionItem[] =>
  parts.flatMap(({ source, name, bytes }) =>
    source === 'tools' && name !== undefined ? { kind: 'tool', name, file: null, state: 'offered', bytes } : [],
  );
