import { droppedSettings } from './dropped.js';
import { settings } from './keys.js';
import { names } from './names.js';
import { permissions } from './permissions.js';
import { scopes } from './scopes.js';
import { servers } from './servers.js';

export const settingsRules = [droppedSettings, settings, scopes, names, permissions, servers];
