import type { Inspector } from '../../inspector.js';
import { places } from '../config/places.js';
import { rewrite } from '../config/rewrite.js';
import { type ClaudeSurvey, survey } from '../config/survey.js';
import { agentLimits } from '../rules/agent-limits.js';
import { agents } from '../rules/agents.js';
import { allowedTools } from '../rules/allowed-tools.js';
import { caveats } from '../rules/caveats.js';
import { hookCommands } from '../rules/hook-commands.js';
import { hookMatchers } from '../rules/hook-matchers.js';
import { hookSwitches } from '../rules/hook-switches.js';
import { imports } from '../rules/imports.js';
import { listingBudget } from '../rules/listing-budget.js';
import { marketplaceEntries } from '../rules/marketplace.js';
import { misplaced } from '../rules/misplaced.js';
import { permissions } from '../rules/permissions.js';
import { ruleScope } from '../rules/rule-scope.js';
import { servers } from '../rules/servers.js';
import { settings } from '../rules/settings.js';
import { skillKeySlips } from '../rules/skill-keys.js';
import { skills } from '../rules/skills.js';
import { guarding } from './guarding.js';
import { listItems } from './items.js';
import { planSessions } from './sessions.js';
import { placedWarnings } from './warnings.js';

export const inspector: Inspector<ClaudeSurvey> = {
  places,
  survey,
  rewrite,
  sessions: planSessions,
  warnings: placedWarnings,
  rules: [
    settings,
    permissions,
    servers,
    hookSwitches,
    hookMatchers,
    hookCommands,
    skills,
    skillKeySlips,
    listingBudget,
    allowedTools,
    agents,
    agentLimits,
    imports,
    ruleScope,
    misplaced,
    marketplaceEntries,
    caveats,
  ],
  items: listItems,
  guarding,
};
