import { agentLimits } from './agent-limits.js';
import { agents } from './agents.js';
import { allowedTools } from './allowed-tools.js';
import { imports } from './imports.js';
import { listingBudget } from './listing-budget.js';
import { misplaced } from './misplaced.js';
import { ruleScope } from './rule-scope.js';
import { skillKeySlips } from './skill-keys.js';
import { skills } from './skills.js';

/** The rules about skills, commands, agents and instruction files. */
export const proseRules = [
  skills,
  skillKeySlips,
  listingBudget,
  allowedTools,
  agents,
  agentLimits,
  imports,
  ruleScope,
  misplaced,
];
