import { hookCommands } from './commands.js';
import { hookMatchers } from './matchers.js';
import { hookSwitches } from './switches.js';

export const hookRules = [hookSwitches, hookMatchers, hookCommands];
