import type { Finding } from '../../../core/inspection.js';
import { toolNames } from '../../../protocol/request.js';
import { isSlip } from '../../../support/text.js';
import { readFrontMatter, renameKey } from '../../front-matter.js';
import type { Rule } from '../../inspector.js';
import { requestText } from '../../instruction-faults.js';
import { sentFiles, unsentFiles } from '../../prose-items.js';
import { listedSkillFaults } from '../../skill-faults.js';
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
    return {
      findings: [
        ...dropped,
        ...listed.flatMap((file) => idleHidingKeys(file, survey)),
        ...listedSkillFaults(listed, survey, requestText(trial), survey.codeTexts),
      ],
    };
  },
};

function idleHidingKeys(file: string, { texts }: PiSurvey): Finding[] {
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
