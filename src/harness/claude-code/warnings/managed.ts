import type { Warning } from '../../../core/codes.js';
import { escapeRegex } from '../../../support/text.js';
import { makeWarning } from './make-warning.js';
import type { Notices } from './notices.js';
import { losesOneEntry, skippedEntry, withoutEventList } from './settings.js';

/** Invalid managed settings are listed on stderr under a heading. They cost the entry, and not the file. */
export function findInvalidManaged(notices: Notices): Warning[] {
  const entries = notices.take(/^ {2}(\S*\/managed-settings\S*\.json) \((.*?)\): (.*)/);
  if (entries.length === 0) return [];
  notices.take(/^Managed settings contain invalid entries/);
  return entries.map(([, file = '', key = '', why = '']) => {
    notices.take(new RegExp(`^${escapeRegex(`${file}: ${key}: ${why}`)}`));
    // An invalid restriction may be taken at its strictest, which is no skipping.
    return losesOneEntry.test(why)
      ? skippedEntry({ key, why: withoutEventList(why) }, file)
      : makeWarning('harness-warning', `Claude Code said of ${key} in ${file}: ${why}`, {
          file,
          subject: key,
          said: why,
        });
  });
}
