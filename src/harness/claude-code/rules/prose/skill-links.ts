import type { Rule } from '../../../inspector.js';
import { deadLinkFinding } from '../../../shared/prose/skill-links.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { skillsBySession } from '../../inspect/definitions.js';

/** A loaded skill's link to a file of its own that is not there. */
export const skillLinks: Rule<ClaudeSurvey> = {
  codes: ['path-missing'],
  check: (survey, trials) => ({
    findings: skillsBySession(survey, trials)
      .flatMap(({ all }) => all)
      .filter(({ name, definition }) => name ?? definition.values.paths)
      .flatMap(({ definition }) => definition.deadLinks ?? [])
      .map(deadLinkFinding),
  }),
};
