import path from 'node:path';
import type { SessionItem } from '../../../core/inspection.js';
import { sum } from '../../../support/json.js';
import type { Survey, Trial } from '../../inspector.js';
import { fromCell, readText, type Subject } from '../../subject.js';
import { readFrontMatter } from './front-matter.js';

// For the harnesses whose first request shows every skill and instruction file that a session will get.

/** A skill or an instruction file, whether or not this harness reads it. */
export interface ProseFile {
  file: string;
  name: string;
  /** The file's real path, which all links to it share. */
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
  /** `null` for a file that comes with the harness. */
  file: string | null;
  bytes: number;
}

/** The skills or instruction files in the first request. `spell` turns a path of the cell into the survey's spelling. */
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

export type StateAndReason = Pick<SessionItem, 'state' | 'reason'>;

export const notOffered = (reason?: string): StateAndReason => ({ state: 'not offered', ...(reason && { reason }) });

export function proseItems(
  kind: 'skill' | 'instructions',
  known: ProseFile[],
  sent: SentFile[],
  explain: (unsent: ProseFile) => StateAndReason,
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

/** Whether a folder is the inspected one, one above it, or one of the home. */
export const isReadFromStart = (folder: string): boolean => /^(\.|\.\.(\/\.\.)*|~\/.*)$/.test(folder);

/** The file in the same folder that the harness reads in place of this one. `names` are in order of preference. */
export const findPreferredFile = (names: string[], file: string, { files }: Survey): string | undefined =>
  names
    .slice(0, names.indexOf(path.posix.basename(file)))
    .map((name) => path.posix.join(path.posix.dirname(file), name))
    .find((other) => files.includes(other));

/** Why an instruction file wasn't sent. `names` are those that the harness reads in a folder, best first. */
export function explainInstructions(title: string, names: string[], file: string, survey: ProseSurvey): StateAndReason {
  const [folder, name] = [path.posix.dirname(file), path.posix.basename(file)];
  if (!names.includes(name)) return notOffered(`${title} reads only ${names.join(', ')}.`);
  if (!isReadFromStart(folder))
    return notOffered(`${title} reads it only in a session that starts in ${folder} or below.`);
  const better = findPreferredFile(names, file, survey);
  if (better) return notOffered(`${title} reads one instruction file of a folder, and ${better} comes first.`);
  return notOffered(survey.texts.get(file)?.trim() === '' ? 'The file is empty.' : undefined);
}

export const toolItems = ({ parts }: Trial): SessionItem[] =>
  parts.flatMap(({ source, name, bytes }) =>
    source === 'tools' && name !== undefined ? { kind: 'tool', name, file: null, state: 'offered', bytes } : [],
  );

export const sumBytes = (parts: { bytes: number }[]): number => sum(parts.map(({ bytes }) => bytes));
