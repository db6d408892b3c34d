import type { Inspector } from '../../inspector.js';
import { rewrite } from '../config/inert/rewrite.js';
import { places } from '../config/places.js';
import { type ClaudeSurvey, survey } from '../config/survey.js';
import { remedies } from '../routes/remedies.js';
import { caveats } from '../rules/caveats.js';
import { hookRules } from '../rules/hooks/index.js';
import { marketplaceEntries } from '../rules/marketplace.js';
import { proseRules } from '../rules/prose/index.js';
import { settingsRules } from '../rules/settings/index.js';
import { starter } from '../starter/index.js';
import { guarding } from './guarding.js';
import { listItems } from './items.js';
import { mendedSurvey } from './mended.js';
import { policyEntries } from './policy-entries.js';
import { planSessions } from './sessions.js';
import { placedWarnings } from './warnings.js';
import { witness } from './witness.js';

export const inspector: Inspector<ClaudeSurvey> = {
  places,
  survey,
  rewrite,
  sessions: planSessions,
  warnings: placedWarnings,
  rules: [...settingsRules, ...hookRules, ...proseRules, marketplaceEntries, caveats],
  mended: mendedSurvey,
  items: listItems,
  witness,
  policy: policyEntries,
  guarding,
  remedies,
  starter,
};
