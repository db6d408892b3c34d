import type { Finding } from '../../../core/inspection.js';
import { toolNames } from '../../../protocol/request.js';
import type { Rule } from '../../inspector.js';
import { sentFiles, unsentFiles } from '../../shared/prose/items.js';
import { findIdleHidingKeys, findListedSkillFaults } from '../../shared/prose/skill-faults.js';
import type { PiSurvey } from '../config/survey.js';
import { explainSkill } from '../inspect/skill-absence.js';

/** A skill that pi drops, and what has no effect in a listed one. */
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
        ...listed.flatMap((file) => findIdleHidingKeys(file, survey)),
        ...findListedSkillFaults(listed, survey, trial, survey.codeTexts),
      ],
    };
  },
};
