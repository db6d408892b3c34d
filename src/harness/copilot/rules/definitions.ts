import type { Finding } from '../../../core/inspection.js';
import { listSome, plural } from '../../../support/text.js';
import { sentenceAbout } from '../../guarding.js';
import type { Rule, Trial } from '../../inspector.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { findIdleHidingKeys, findListedSkillFaults } from '../../shared/prose/skill-faults.js';
import type { CopilotSurvey } from '../config/survey.js';
import { type DefinitionState, definitionStates } from './definition-states.js';

/** Finds the skills, commands and agents that Copilot drops, and the parts of a listed skill that have no effect. */
export const definitionsRule: Rule<CopilotSurvey> = {
  codes: [
    ...(['skill-unlisted', 'not-loaded', 'shadowed', 'misplaced', 'listing-over-budget'] as const),
    ...(['description-cut', 'front-matter-key', 'still-offered', 'path-missing'] as const),
  ],
  check(survey, { sessions: [{ trial }] }) {
    const states = definitionStates(survey, trial);
    const listed = states.filter(({ state, definition }) => state === 'offered' && definition.kind !== 'agent');
    const skills = listed.flatMap(({ definition: { kind, file } }) => (kind === 'skill' ? file : []));
    const hookCode = survey.hooks.flatMap(({ code }) => code ?? []).map(({ text }) => text);
    return {
      findings: [
        ...states.flatMap(({ finding }) => finding ?? []),
        ...overBudget(listed, trial),
        ...skills.flatMap((file) => findIdleHidingKeys(file, survey)),
        ...findListedSkillFaults(skills, survey, trial, hookCode),
      ],
      notChecked: sentenceAbout(
        states.flatMap(({ state, definition }) => (state === 'not checked' ? definition.file : [])),
        (list) => `Whether Copilot loads ${list}: the session doesn't say.`,
      ),
    };
  },
};

function overBudget(listed: DefinitionState[], { reading }: Trial): Finding[] {
  const described = new Set(reading.skills?.flatMap(({ name, description }) => (description ? name : [])));
  const lost = listed.filter(({ name, definition: { text, plugin } }) => {
    const isDescribed = described.has(name) || described.has(`${plugin?.split('@')[0]}:${name}`);
    return !isDescribed && readFrontMatter(text).values.description;
  });
  return lost.slice(0, 1).map(({ definition: { file, text } }) => ({
    code: 'listing-over-budget',
    file,
    line: readFrontMatter(text).lineOf('description'),
    subject: '',
    message: `The skill listing is over its budget, so the model doesn't get the description of ${plural(lost.length, 'skill')}: ${listSome(lost.map(({ name }) => name))}.`,
    evidence: 'The first request only names them.',
    fix: 'Shorten the descriptions, or give the skills that only users call disable-model-invocation: true.',
    amount: lost.length,
  }));
}
