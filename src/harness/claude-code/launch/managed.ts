import path from 'node:path';
import { type Warning, warning } from '../../../core/codes.js';
import { filterMap, type JsonObject } from '../../../support/json.js';
import type { SystemFolder } from '../../harness.js';

/** Where a session on Linux reads its managed settings. No variable moves it. */
export const managedFile = '/etc/claude-code/managed-settings.json';

export const managedFolder = (text: string): SystemFolder => ({
  path: path.dirname(managedFile),
  files: { [path.basename(managedFile)]: text },
});

/** A policy helper prints settings as the session starts, too late for a redirecting variable to be taken out of them. */
export function withoutHelpers(settings: JsonObject, warnings: Warning[]): JsonObject {
  const helpers = Object.keys(settings).filter((key) => /^policyHelpers?$/.test(key));
  if (helpers.length === 0) return settings;
  const message = `${managedFile} sets ${helpers.join(', ')}, whose output could take the model's requests away from probe's server. The session ran without that. Put what it prints under managedSettings.`;
  warnings.push(warning('env-overridden', message));
  return filterMap(settings, (key) => !helpers.includes(key));
}
