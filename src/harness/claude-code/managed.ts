import path from 'node:path';
import type { SystemFolder } from '../harness.js';

/** Where a session on Linux reads its managed settings. No variable moves it. */
export const managedFile = '/etc/claude-code/managed-settings.json';

export const managedFolder = (text: string): SystemFolder => ({
  path: path.dirname(managedFile),
  files: { [path.basename(managedFile)]: text },
});
