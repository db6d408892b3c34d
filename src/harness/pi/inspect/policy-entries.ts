import { type ConfigFile, jsonPlaceOf } from '../../shared/config/config-file.js';
import { programKinds } from '../../shared/config/declared-programs.js';
import { type PolicyKey, type StatedEntry, serverEntries, settingEntries } from '../../shared/policy/entries.js';
import { scriptEntries } from '../../shared/policy/scripts.js';
import type { Subject } from '../../subject.js';
import type { PiSurvey } from '../config/survey.js';

/** An entry that starts with `!` or `-` turns an extension off. */
const turnsOff = (entry: unknown) => (typeof entry === 'string' && /^[!-]/.test(entry) ? -1 : undefined);

const settingKeys: PolicyKey[] = [
  [/^extensions$/, 'setting', turnsOff],
  [/^(packages|defaultTools|shellPath|shellCommandPrefix|npmCommand|defaultProjectTrust)$/, 'setting'],
  // pi has no such keys, and the extensions that guard it keep their rules under them.
  [/^(permissions?|sandbox)(\.|$)/, 'setting'],
];

/** Only an extension can guard anything in pi. */
export function policyEntries(survey: PiSurvey, subject: Subject, dropped: string[]): StatedEntry[] {
  const isInForce = ({ file }: { file: string }) => !dropped.includes(file);
  const extensions = survey.declared.flatMap(({ kind, file }) => (kind === programKinds.extension ? file : []));
  const settingsIn = (source: ConfigFile) =>
    settingEntries(source.value, settingKeys, (keys) => jsonPlaceOf(source, keys));
  const serversIn = (source: ConfigFile) =>
    serverEntries(source.value?.mcpServers, (name) => jsonPlaceOf(source, ['mcpServers', name]));
  const scripts = scriptEntries(subject, extensions).map(
    (entry): StatedEntry => (extensions.includes(entry.file) ? { ...entry, kind: 'hook' } : entry),
  );
  return [
    ...survey.settings.filter(isInForce).flatMap(settingsIn),
    ...scripts,
    ...survey.serverFiles.filter(isInForce).flatMap(serversIn),
  ];
}
