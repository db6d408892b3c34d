import path from 'node:path';
import { type Warning, warning } from '../../../core/codes.js';
import { filterMap } from '../../../support/json.js';
import type { Harness } from '../../harness.js';
import { withoutRedirects } from './prepare.js';

/** Where a session on Linux reads its managed settings. No variable moves it. */
export const managedFile = '/etc/claude-code/managed-settings.json';

export const prepareManaged: Harness['managed'] = (settings) => {
  const warnings: Warning[] = [];
  // A policy helper prints settings as the session starts, too late for a redirecting variable to be taken out.
  const helpers = Object.keys(settings).filter((key) => /^policyHelpers?$/.test(key));
  if (helpers.length > 0) {
    const message = `${managedFile} sets ${helpers.join(', ')}, whose output could take the model's requests away from probe's server. The session ran without that. Put what it prints under managedSettings.`;
    warnings.push(warning('env-overridden', message));
  }
  const kept = filterMap(settings, (key) => !helpers.includes(key));
  const written = JSON.stringify(kept, null, 2);
  const text = withoutRedirects(written, managedFile, warnings) ?? written;
  return { folder: { path: path.dirname(managedFile), files: { [path.basename(managedFile)]: text } }, warnings };
};
