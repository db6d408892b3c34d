import type { Finding } from '../../../core/inspection.js';
import { listSome, plural } from '../../../support/text.js';
import { aboutSome } from '../../guarding.js';
import type { Rule, Trial } from '../../inspector.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { requestText } from '../../shared/prose/instruction-faults.js';
import { idleHidingKeys, listedSkillFaults } from '../../shared/prose/skill-faults.js';
import type { CopilotSurvey } from '../config/survey.js';
import { type Fate, fatesOf } from './fates.js';

/** A skill, command or agent that Copilot drops, and what a listed skill says in vain. */
export const definitionsRule: Rule<CopilotSurvey> = {
  codes: [
    ...(['skill-unlisted', 'not-loaded', 'shadowed', 'listing-over-budget'] as const),
    ...(['description-cut', 'front-matter-key', 'still-offered', 'path-missing'] as const),
  ],
  check(survey, { sessions: [{ trial }] }) {
    const fates = fatesOf(survey, trial);
    const listed = fates.filter(({ state, definition }) => state === 'offered' && definition.kind !== 'agent');
    const skills = listed.flatMap(({ definition: { kind, file } }) => (kind === 'skill' ? file : []));
    const hookCode = survey.hooks.flatMap(({ code }) => code ?? []).map(({ text }) => text);
    return {
      findings: [
        ...fates.flatMap(({ finding }) => finding ?? []),
        ...overBudget(listed, trial),
        ...skills.flatMap((file) => idleHidingKeys(file, survey)),
        ...listedSkillFaults(skills, survey, requestText(trial), hookCode),
      ],
      notChecked: aboutSome(
        fates.flatMap(({ state, definition }) => (state === 'not checked' ? definition.file : [])),
        (list) => `Whether Copilot loads ${list}: the session doesn't say.`,
      ),
    };
  },
};

function overBudget(listed: Fate[], { reading }: Trial): Finding[] {
  const described = new Set(reading.skills?.flatMap(({ name, description }) => (description ? name : [])));
  const lost = listed.filter(({ name, definition: { text, plugin } }) => {
    const isDescribed = described.has(name) || described.has(`${plugin?.split('@')[0]}:${name}`);
    return !isDescribed && readFrontMatter(text).values.description;
  });
  return lost.slice(0, 1).map(({ definition: { file, text } }) => ({
    ...{ code: 'listing-over-budget', file, line: readFrontMatter(text).lineOf('description'), subject: '' },
    message: `The skill listing is over its budget, so the model doesn't get the description of ${plural(lost.length, 'skill')}: ${listSome(lost.map(({ name }) => name))}.`,
    evidence: 'The first request only names them.',
    fix: 'Shorten the descriptions, or give the skills that only users call disable-model-invocation: true.',
    amount: lost.length,
  }));
}
