import { hookAnswers, hookPlainText } from './answers.js';
import { hookCommands } from './commands.js';
import { hookConditions, hookConditionsOutside, hookConditionsWithoutTool } from './conditions.js';
import { hookFields } from './fields.js';
import { hookMatchers } from './matchers.js';
import { hookOutput } from './output.js';
import { hookHomePaths, hookQuoting } from './paths.js';
import { hookShell } from './shell.js';
import { hookStatuses } from './statuses.js';
import { hookLostReason, hookLostWarning } from './streams.js';
import { hookSwitches } from './switches.js';
import { hookTimeouts } from './timeouts.js';
import { hookUnnamedGuards } from './unnamed.js';
import { hookVariables } from './variables.js';

/** These rules find the cause of a hook's failure in its files. */
const causes = [hookVariables, hookShell, hookHomePaths, hookQuoting, hookAnswers];

export const hookRules = [
  ...[hookSwitches, hookMatchers, hookConditions, hookConditionsOutside, hookConditionsWithoutTool],
  ...causes,
  ...[hookCommands(causes), hookFields, hookStatuses, hookTimeouts, hookOutput, hookPlainText],
  ...[hookLostReason, hookLostWarning, hookUnnamedGuards],
];
