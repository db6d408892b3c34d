import type { Warning } from '../../../core/codes.js';
import { groupBy } from '../../../support/json.js';
import { escapeRegex } from '../../../support/text.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { nameOf, type SettingsLayer } from '../config/settings-layers.js';
import { managedFile } from '../launch/managed.js';
import { makeWarning } from './make-warning.js';
import { firstLine, type Notices } from './notices.js';

// The log opens both kinds of line with the same words. Only the reason tells that the rest of the file was kept.
export const losesOneEntry = /\b(was|were|entry|matcher) (skipped|ignored|removed|dropped)\b/;
const isInline = /^--settings\b|\/claude-settings-[\w-]+\.json$/;

interface InvalidEntry {
  key: string;
  why: string;
}

const describe = ({ key, why }: InvalidEntry): string => [key, why].filter(Boolean).join(': ');

const withoutEventList = (why: string): string => why.replace(/\.? Valid events: .*/, '');

/** Warns of invalid settings: once for a file that was dropped whole, or else once for each skipped entry. */
export function findInvalidSettings(notices: Notices): Warning[] {
  const faults = notices
    .take(/^Invalid setting skipped without dialog[^:]*: (.*?)(?:: (.*?): (.*))?$/m)
    .map(([, origin = '', key = '', why = '']) => ({ origin, key, why: withoutEventList(why) }));
  return [...groupBy(faults, ({ origin }) => origin)].flatMap(([origin, own]) => {
    const file = isInline.test(origin) ? undefined : origin;
    const fatal = own.filter(({ why }) => !losesOneEntry.test(why));
    if (fatal.length > 0) {
      const lost = file ? `${file} was` : "The row's settings were";
      const said = fatal.map(describe).join('; ');
      return makeWarning('settings-dropped', `${lost} dropped whole: ${said}`, { file, subject: fatal[0]?.key, said });
    }
    return own.map((fault) => skippedEntry(fault, file));
  });
}

function skippedEntry(fault: InvalidEntry, file: string | undefined): Warning {
  const subject = /^(?:Invalid permission rule|Unknown hook event) "(.*?)" was /.exec(fault.why)?.[1] ?? fault.key;
  const text = `One entry of ${nameOf(file)} was skipped, and the rest holds: ${describe(fault)}`;
  return makeWarning('setting-skipped', text, { file, subject, said: describe(fault) });
}

/** Warns of enabled plugins with an unknown marketplace. The `accounted` ones loaded later or have another warning. */
export function findOrphanedPlugins(notices: Notices, layers: SettingsLayer[], accounted: string[]): Warning[] {
  return notices.take(/^Skipping orphaned enabledPlugins entry (\S+): (.*)/).flatMap(([, plugin = '', why]) => {
    const layer = layers.find(({ settings }) => valueAt(settings, ['enabledPlugins', plugin]));
    if (!layer || accounted.includes(plugin)) return [];
    const text = `One entry of ${nameOf(layer.file)} was skipped, and the rest holds: enabledPlugins.${plugin}: ${why}`;
    return makeWarning('setting-skipped', text, { file: layer.file, subject: plugin, said: why });
  });
}

export function findIneffectiveRules(notices: Notices, layers: SettingsLayer[]): Warning[] {
  const unknown = notices
    .take(/Permission (\w+) rule "(.*)" matches no known tool.*/)
    .map(([said, kind = '', rule = '']) => {
      const layer = layers.find(({ settings }) => [valueAt(settings, ['permissions', kind])].flat().includes(rule));
      const place = layer ? ` in ${nameOf(layer.file)}` : '';
      return makeWarning('rule-ineffective', `The ${kind} rule ${rule}${place} names no known tool`, {
        file: layer?.file,
        subject: rule,
        said,
      });
    });
  const unmatched = notices
    .take(/Permission (\w+) rule \((.*?)\): (.*?) (is not matched by .*)/)
    .map(([, kind, named = '', rule, why = '']) => {
      const isOwnPolicy = named === 'managed policy settings' && layers.some(({ file }) => file === managedFile);
      const origin = isOwnPolicy ? managedFile : named;
      const file = origin.startsWith('--') || isInline.test(origin) ? undefined : origin;
      const place = isInline.test(origin) ? nameOf(undefined) : origin;
      const text = `The ${kind} rule ${rule} in ${place} can never match: it ${firstLine(why)}`;
      return makeWarning('rule-ineffective', text, { file, subject: rule, said: `${rule} ${firstLine(why)}` });
    });
  return [...unknown, ...unmatched];
}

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
