import { settings } from './keys.js';
import { permissions } from './permissions.js';
import { servers } from './servers.js';

export const settingsRules = [settings, permissions, servers];
