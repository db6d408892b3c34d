import type { Inspector } from '../../inspector.js';
import { places } from '../config/places.js';
import { rewrite } from '../config/rewrite.js';
import { starter } from '../config/starter.js';
import { type CopilotSurvey, surveyCopilot } from '../config/survey.js';
import { definitionsRule } from '../rules/definitions.js';
import { gapsRule } from '../rules/gaps.js';
import { instructionsRule } from '../rules/instructions.js';
import { misplacedRule } from '../rules/misplaced.js';
import { programsRule } from '../rules/programs/index.js';
import { witness } from '../rules/programs/permissions.js';
import { guarding } from './guarding.js';
import { listItems } from './items.js';
import { policyEntries } from './policy-entries.js';

export const inspector: Inspector<CopilotSurvey> = {
  places,
  survey: surveyCopilot,
  rewrite,
  sessions: () => [{ id: 'first-request', row: (base) => base }],
  // No warning becomes a finding, because the rules find the same faults and also know the line and the fix.
  warnings: () => [],
  rules: [programsRule, definitionsRule, instructionsRule, misplacedRule, gapsRule],
  items: listItems,
  witness,
  policy: policyEntries,
  guarding,
  starter,
};
