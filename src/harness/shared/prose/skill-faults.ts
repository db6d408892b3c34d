import type { Finding } from '../../../core/inspection.js';
import { isSlip } from '../../../support/text.js';
import type { Trial } from '../../inspector.js';
import { readBytes, type Subject } from '../../subject.js';
import { cutAtHash, isSteeringKey, quoteBrokenValues, quoteValue, readFrontMatter, renameKey } from './front-matter.js';
import { requestText } from './instruction-faults.js';
import type { ProseSurvey } from './items.js';
import { type DeadLink, deadLinkFinding, deadLinksOf } from './skill-links.js';

// For the harnesses that list a skill by its name, description and path.

export interface SkillSurvey extends ProseSurvey {
  /** The skills that open with a byte-order mark. */
  markedSkills: string[];
  deadLinks: DeadLink[];
}

export const surveySkills = (subject: Subject, files: string[], { texts }: Pick<ProseSurvey, 'texts'>) => ({
  markedSkills: files.filter((file) => readBytes(subject, file)[0] === 0xef),
  deadLinks: files.flatMap((file) => deadLinksOf(subject, file, texts.get(file) ?? '')),
});

export type SkillMend = Pick<Finding, 'fix'> & Partial<Pick<Finding, 'file' | 'line' | 'edits'>>;

export const saveAsUtf8Mend = (file: string): SkillMend => ({
  fix: 'Save the file as UTF-8 with no byte-order mark.',
  edits: [{ file, kind: 'save-as-utf8' }],
});

/** The fix for a skill whose front matter the harness could not read. */
export function frontMatterMend(file: string, text: string): SkillMend {
  if (text.includes('\0')) return { ...saveAsUtf8Mend(file), fix: 'Save the file as UTF-8. It is saved as UTF-16.' };
  if (!text.startsWith('---')) return { fix: 'Open the file with front matter that has a name and a description.' };
  const edits = quoteBrokenValues(file, text);
  const [first] = edits ?? [];
  if (first?.kind === 'replace') return { line: first.line, fix: 'Put the whole value in quotes.', edits };
  return {
    fix: readFrontMatter(text).values.description ? 'Correct the YAML.' : 'Give it a description in valid YAML.',
  };
}

/** Finds the parts of listed skills that have no effect. `code` holds the programs that may read a skill's keys. */
export function findListedSkillFaults(listed: string[], survey: SkillSurvey, trial: Trial, code: string[]): Finding[] {
  const request = requestText(trial);
  const ofKeys = listed.flatMap((file) => {
    const text = survey.texts.get(file) ?? '';
    return [cutDescription(file, text, request), steeringKeys(file, text, code)].flat();
  });
  return [...ofKeys, ...survey.deadLinks.filter(({ file }) => listed.includes(file)).map(deadLinkFinding)];
}

function cutDescription(file: string, text: string, request: string): Finding | [] {
  const lost = cutAtHash(text, 'description');
  if (lost === undefined || request.includes(lost)) return [];
  return {
    code: 'description-cut',
    file,
    line: readFrontMatter(text).lineOf('description'),
    subject: 'description',
    message: 'The description ends at " #", because YAML takes the rest for a comment.',
    evidence: `The first request lacks "${lost}".`,
    fix: 'Put the description in quotes.',
    edits: quoteValue(file, text, 'description'),
  };
}

function steeringKeys(file: string, text: string, code: string[]): Finding[] {
  const { values, lineOf } = readFrontMatter(text);
  const told = `${values.name} ${values.description}`.toLowerCase();
  const isTold = (value: unknown) =>
    [value].flat().every((one) => typeof one === 'string' && told.includes(one.toLowerCase()));
  return Object.entries(values).flatMap(([key, value]): Finding | [] => {
    if (!value || !isSteeringKey(key) || isTold(value) || code.some((one) => one.includes(key))) return [];
    return {
      code: 'front-matter-key',
      file,
      line: lineOf(key),
      subject: key,
      message: `${key} never reaches the model, so it doesn't decide when the skill is used.`,
      evidence: "The first request lists only the skill's name, description and path.",
      fix: 'Say in the description when to use the skill.',
      cause: key,
    };
  });
}

const hidingKey = 'disable-model-invocation';

/** Finds a misspelt or quoted `disable-model-invocation` in a skill that is listed. */
export function findIdleHidingKeys(file: string, { texts }: ProseSurvey): Finding[] {
  const { values, lineOf } = readFrontMatter(texts.get(file) ?? '');
  return Object.entries(values).flatMap(([key, value]): Finding | [] => {
    const at = { file, line: lineOf(key), subject: key };
    if (!isSlip(key, hidingKey) || String(value) !== 'true') return [];
    return {
      ...at,
      code: 'still-offered',
      message: 'The model is offered this skill, which was meant to be hidden from it.',
      evidence: 'The first request lists it.',
      fix: `Write ${hidingKey}: true, without quotes.`,
      ...(value === true && !(hidingKey in values) && { edits: renameKey(file, at.line, key, hidingKey) }),
    };
  });
}
