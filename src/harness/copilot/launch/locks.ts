import { shellQuote } from '../../../support/text.js';
import type { Locks } from '../../harness.js';

export const locks: Locks = {
  switches: [],
  forSkill: (skill) => [{ path: ['disabledSkills'], value: [skill] }],
  lastResort: () => ({ reason: 'disabledSkills does not act on them in this version' }),
  usage: (file) => `copy the keys of ${shellQuote(file)} into ~/.copilot/settings.json`,
};
