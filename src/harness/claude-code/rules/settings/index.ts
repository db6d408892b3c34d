import { droppedSettings } from './dropped.js';
import { ignoredSettings } from './keys.js';
import { names } from './names.js';
import { permissions } from './permissions.js';
import { scopes } from './scopes.js';
import { servers } from './servers.js';

export const settingsRules = [droppedSettings, ignoredSettings, scopes, names, permissions, servers];
