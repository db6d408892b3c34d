import type { Finding } from '../../../../core/inspection.js';
import { clip, plural } from '../../../../support/text.js';
import type { Rule, Trial } from '../../../inspector.js';
import { descriptionOf } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { type SkillView, skillsBySession } from '../../inspect/definitions.js';

/** Skills that lose their descriptions to the listing's budget. */
export const listingBudget: Rule<ClaudeSurvey> = {
  codes: ['listing-over-budget'],
  check: (survey, trials) => ({
    findings: skillsBySession(survey, trials).flatMap(({ own, trial }) => overBudget(own, trial)),
  }),
};

function overBudget(views: SkillView[], { observation }: Trial): Finding[] {
  const complaint = observation.warnings.find(({ code }) => code === 'listing-over-budget');
  const isShortened = ({ definition, listed }: SkillView) =>
    listed && descriptionOf(definition) && (!listed.description || (complaint && listed.description.endsWith('…')));
  const lost = views.filter(isShortened);
  const [first] = lost;
  if (!first) return [];
  return [
    {
      code: 'listing-over-budget',
      file: first.definition.file,
      line: first.definition.lineOf('description'),
      subject: '',
      message: `The skill listing is over its budget, so the model doesn't get the description of ${plural(lost.length, 'skill')}: ${clip(lost.map(({ name }) => name).join(', '), 200)}.`,
      evidence: `In the request to ${observation.facts.model}, those entries are bare names or cut short.`,
      fix: 'Shorten the descriptions, or give the skills that only users call disable-model-invocation: true.',
    },
  ];
}
