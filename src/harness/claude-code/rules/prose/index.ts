import { agentKeyFaults } from './agent-keys.js';
import { agentLimits } from './agent-limits.js';
import { agents } from './agents.js';
import { allowedTools } from './allowed-tools.js';
import { unquotedValues } from './front-matter.js';
import { imports } from './imports.js';
import { listingBudget } from './listing-budget.js';
import { misplaced } from './misplaced.js';
import { unknownNames } from './names.js';
import { refusedValues } from './refused-values.js';
import { ruleScope } from './rule-scope.js';
import { skillKeySlips } from './skill-keys.js';
import { skillLinks } from './skill-links.js';
import { skillRuns } from './skill-runs.js';
import { skills } from './skills.js';

/** The rules about skills, commands, agents and instruction files. */
export const proseRules = [
  ...[skills, skillKeySlips, skillRuns, listingBudget, allowedTools],
  ...[agents, agentLimits, agentKeyFaults, unknownNames],
  ...[skillLinks, unquotedValues, refusedValues, imports, ruleScope, misplaced],
];
