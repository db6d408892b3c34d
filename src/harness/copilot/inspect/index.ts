import type { Inspector } from '../../inspector.js';
import { inertProse } from '../config/inert-prose.js';
import { places } from '../config/places.js';
import { rewrite } from '../config/rewrite.js';
import { type CopilotSurvey, surveyCopilot } from '../config/survey.js';
import { definitionsRule } from '../rules/definitions.js';
import { gapsRule } from '../rules/gaps.js';
import { instructionsRule } from '../rules/instructions.js';
import { misplacedRule } from '../rules/misplaced.js';
import { programRules } from '../rules/programs/index.js';
import { witness } from '../rules/programs/witness.js';
import { guardingWith } from './guarding.js';
import { listItems } from './items.js';
import { policyEntries } from './policy-entries.js';

export const inspector: Inspector<CopilotSurvey> = {
  places,
  survey: surveyCopilot,
  rewrite,
  sessions: () => [{ id: 'first-request', row: (base) => base }],
  // The rules find each fault that a session's warnings name, and know its line and its mend.
  warnings: () => [],
  rules: [...programRules, definitionsRule, instructionsRule, misplacedRule, gapsRule],
  items: listItems,
  witness,
  policy: policyEntries,
  guarding: {
    ...guardingWith<CopilotSurvey>((survey, withPrograms) => ({
      ...(!withPrograms && inertProse(survey)),
      ...rewrite(survey, withPrograms),
    })),
    activeProse: /\.md$/i,
  },
};
