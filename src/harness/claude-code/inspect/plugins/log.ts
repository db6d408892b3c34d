import type { Warning } from '../../../../core/codes.js';
import { rootVariable } from '../../../../core/row.js';
import { mapsIn, mapValues } from '../../../../support/json.js';
import type { Trial } from '../../../inspector.js';
import { idInCell, isDuplicate } from '../../config/plugins/marketplaces.js';
import type { Plugin } from '../../config/plugins/survey.js';
import { announcedPluginErrors, type pluginLogLines, readPluginLog } from '../../read/plugin-log.js';
import { sourcesOf } from '../../read/sources.js';
import { warningsIn } from '../in-force.js';

const withRootVariable = (text: string, { evidence }: Trial): string =>
  text.replaceAll(evidence.root, () => rootVariable);

type Messages = Record<string, string>[];

/** Every plugin of a session asks for the same messages. */
const read = new WeakMap<Trial['evidence'], Record<string, Messages>>();

/** The named groups of each message of one kind, with the cell's root as warnings spell it. */
export function logged(kind: keyof typeof pluginLogLines, trial: Trial): Messages {
  const known = read.get(trial.evidence) ?? {};
  read.set(trial.evidence, known);
  known[kind] ??= readPluginLog(kind, trial.evidence).map((groups) =>
    mapValues(withLaterLines(groups, trial), (text = '') => withRootVariable(text, trial)),
  );
  return known[kind];
}

/** Older releases log a message of several lines as it is, and the key at fault stands on a later one. */
function withLaterLines(groups: Messages[0], { evidence }: Trial): Messages[0] {
  const { said, why } = groups;
  const after = (evidence.log ?? '').split(`] ${said}\n`)[1] ?? '';
  const later = after.split(/^\d{4}-\S+Z \[/m)[0]?.trimEnd();
  return later ? { ...groups, said: `${said}\n${later}`, ...(why && { why: `${why}\n${later}` }) } : groups;
}

/** The warnings for the init event's errors. Those of the log are read plugin by plugin, to find their file and line. */
export function announcedFailures(trial: Trial): Warning[] {
  const messages = announcedPluginErrors(trial.evidence).map(({ message }) => withRootVariable(String(message), trial));
  return warningsIn(trial, 'plugin-failed').filter(({ said = '' }) => messages.includes(said));
}

export function isLoaded({ listing, name }: Plugin, { evidence }: Trial): boolean {
  const init = sourcesOf(evidence).events.all.find(({ type, subtype }) => type === 'system' && subtype === 'init');
  if (!listing) return mapsIn(init?.plugins).some((loaded) => loaded.name === name);
  return (
    !isDuplicate(listing) &&
    mapsIn(init?.plugins).some((loaded) => (loaded.source ? loaded.source === idInCell(listing) : loaded.name === name))
  );
}
