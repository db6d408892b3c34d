import type { Warning } from '../../../core/codes.js';
import { escapeRegex } from '../../../support/text.js';
import { makeWarning } from './make-warning.js';
import type { Notices } from './notices.js';
import { losesOneEntry, skippedEntry, withoutEventList } from './settings.js';

/** Invalid managed settings are listed on stderr under a heading. Only the entry is lost, not the file. */
export function findInvalidManaged(notices: Notices): Warning[] {
  const entries = notices.take(/^ {2}(\S*\/managed-settings\S*\.json) \((.*?)\): (.*)/);
  if (entries.length === 0) return [];
  notices.take(/^Managed settings contain invalid entries/);
  return entries.map(([, file = '', key = '', why = '']) => {
    notices.take(new RegExp(`^${escapeRegex(`${file}: ${key}: ${why}`)}`));
    // Claude Code may apply an invalid restriction at its strictest, and then the entry is not skipped.
    if (losesOneEntry.test(why)) return skippedEntry({ key, why: withoutEventList(why) }, file);
    const text = `Claude Code said of ${key} in ${file}: ${why}`;
    return makeWarning('harness-warning', text, { file, subject: key, said: why });
  });
}
