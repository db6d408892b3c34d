import { deadLinkFinding } from '../../../shared/prose/skill-links.js';
import { skillsBySession, usableSkills } from '../../inspect/definitions.js';
import type { ClaudeRule } from '../rule.js';

/** A loaded skill's link to a file of its own that is not there. */
export const skillLinks: ClaudeRule = {
  codes: ['path-missing'],
  check: (survey, trials) => ({
    findings: skillsBySession(survey, trials)
      .flatMap(({ all }) => usableSkills(all))
      .flatMap(({ deadLinks = [] }) => deadLinks)
      .map(deadLinkFinding),
  }),
};
