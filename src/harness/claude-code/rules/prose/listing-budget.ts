import type { Finding } from '../../../../core/inspection.js';
import { clip, plural } from '../../../../support/text.js';
import type { Trial } from '../../../inspector.js';
import { descriptionOf } from '../../config/definitions.js';
import { type SkillView, skillsBySession } from '../../inspect/definitions.js';
import { isListingOverBudget } from '../../inspect/observed.js';
import type { ClaudeRule } from '../rule.js';
import { findingOn } from './front-matter.js';

/** Skills that lose their descriptions to the listing's budget. */
export const listingBudget: ClaudeRule = {
  codes: ['listing-over-budget'],
  check: (survey, trials) => ({
    findings: skillsBySession(survey, trials).flatMap(({ own, trial }) => overBudget(own, trial)),
  }),
};

function overBudget(views: SkillView[], trial: Trial): Finding | [] {
  const isOverBudget = isListingOverBudget(trial);
  const isShortened = ({ definition, listed }: SkillView) =>
    listed && descriptionOf(definition) && (!listed.description || (isOverBudget && listed.description.endsWith('…')));
  const lost = views.filter(isShortened);
  if (!lost[0]) return [];
  const names = clip(lost.map(({ name }) => name).join(', '), 200);
  return {
    ...findingOn(lost[0].definition, 'listing-over-budget', 'description', ''),
    message: `The skill listing is over its budget, so the model doesn't get the description of ${plural(lost.length, 'skill')}: ${names}.`,
    evidence: `In the request to ${trial.observation.facts.model}, those entries are bare names or cut short.`,
    fix: 'Shorten the descriptions, or give the skills that only users call disable-model-invocation: true.',
  };
}
