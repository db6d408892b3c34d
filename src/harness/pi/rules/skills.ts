import type { Finding } from '../../../core/inspection.js';
import { toolNames } from '../../../protocol/request.js';
import { isSlip } from '../../../support/text.js';
import { cutAtHash, isSteeringKey, quoteValue, readFrontMatter, renameKey } from '../../front-matter.js';
import type { Rule } from '../../inspector.js';
import { requestText } from '../../instruction-faults.js';
import { sentFiles, unsentFiles } from '../../prose-items.js';
import { deadLinkFinding } from '../../skill-links.js';
import type { PiSurvey } from '../config/survey.js';
import { explainSkill } from '../skill-absence.js';

const hidingKey = 'disable-model-invocation';

/** A skill that pi drops, and what a listed one says in vain. */
export const skillsRule: Rule<PiSurvey> = {
  codes: ['skill-unlisted', 'description-cut', 'front-matter-key', 'still-offered', 'path-missing'],
  check(survey, { sessions: [{ trial }] }) {
    const listsSkills = trial.evidence.main.slice(0, 1).flatMap(toolNames).includes('read');
    if (!listsSkills || trial.reading.skills === null) return {};
    const sent = sentFiles(survey, trial, 'skills');
    const dropped = unsentFiles(survey.skills, sent).flatMap((skill): Finding | [] => {
      const { mend, reason = '' } = explainSkill(skill, sent, survey);
      if (!mend) return [];
      return {
        code: 'skill-unlisted',
        file: skill.file,
        line: 1,
        subject: mend.file ? skill.name : '',
        message: `The model is not offered ${mend.file ? `the skill ${skill.name}` : 'this skill'}.`,
        evidence: `The skill file ${skill.file} is not listed: ${reason.replace(/^I/, 'i')}`,
        cause: mend.file,
        ...mend,
      };
    });
    const listed = sent.flatMap(({ file }) => file ?? []);
    const request = requestText(trial);
    return {
      findings: [
        ...dropped,
        ...listed.flatMap((file) => [...cutDescription(file, survey, request), ...idleKeys(file, survey)]),
        ...survey.deadLinks.filter(({ file }) => listed.includes(file)).map(deadLinkFinding),
      ],
    };
  },
};

function cutDescription(file: string, { texts }: PiSurvey, request: string): Finding[] {
  const text = texts.get(file) ?? '';
  const lost = cutAtHash(text, 'description');
  if (lost === undefined || request.includes(lost)) return [];
  return [
    {
      code: 'description-cut',
      file,
      line: readFrontMatter(text).lineOf('description'),
      subject: 'description',
      message: 'The description ends at " #", because YAML takes the rest for a comment.',
      evidence: `The first request lacks "${lost}".`,
      fix: 'Put the description in quotes.',
      edits: quoteValue(file, text, 'description'),
    },
  ];
}

function idleKeys(file: string, { texts, codeTexts }: PiSurvey): Finding[] {
  const { values, lineOf } = readFrontMatter(texts.get(file) ?? '');
  return Object.entries(values).flatMap(([key, value]): Finding | [] => {
    const at = { file, line: lineOf(key), subject: key };
    if (isSlip(key, hidingKey) && String(value) === 'true')
      return {
        ...at,
        code: 'still-offered',
        message: 'The model is offered this skill, which was meant to be hidden from it.',
        evidence: 'The first request lists it.',
        fix: `Write ${hidingKey}: true, without quotes.`,
        ...(value === true && !(hidingKey in values) && { edits: renameKey(file, at.line, key, hidingKey) }),
      };
    if (!value || !isSteeringKey(key) || codeTexts.some((text) => text.includes(key))) return [];
    return {
      ...at,
      code: 'front-matter-key',
      message: `${key} never reaches the model, so it doesn't decide when the skill is used.`,
      evidence: "The first request lists only the skill's name, description and path.",
      fix: 'Say in the description when to use the skill.',
      cause: key,
    };
  });
}
