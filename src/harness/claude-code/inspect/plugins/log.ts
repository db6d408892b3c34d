import type { Warning } from '../../../../core/codes.js';
import { mapsIn, mapValues } from '../../../../support/json.js';
import type { Trial } from '../../../inspector.js';
import { idInCell, isDuplicate } from '../../config/plugins/marketplaces.js';
import type { Plugin } from '../../config/plugins/survey.js';
import { announcedPluginErrors, pluginLogLines, readPluginLog } from '../../read/plugin-log.js';
import { eventsOf, warningsIn, withRootVariable } from '../observed.js';

type LogMessages = Record<string, string>[];

/** Every plugin of a session asks for the same messages, so they are parsed once. */
const cache = new WeakMap<Trial['evidence'], Record<string, LogMessages>>();

/** The named groups of each message of one kind, with the cell's root as warnings spell it. */
export function logged(kind: keyof typeof pluginLogLines, trial: Trial): LogMessages {
  const known = cache.get(trial.evidence) ?? {};
  cache.set(trial.evidence, known);
  known[kind] ??= readPluginLog(kind, trial.evidence).map((groups) =>
    mapValues(withLaterLines(groups, trial), (text = '') => withRootVariable(text, trial)),
  );
  return known[kind];
}

/** Older releases log a message of several lines as it is, and the key at fault stands on a later one. */
function withLaterLines(groups: LogMessages[0], { evidence }: Trial): LogMessages[0] {
  const { said, why } = groups;
  const after = (evidence.log ?? '').split(`] ${said}\n`)[1] ?? '';
  const later = after.split(/^\d{4}-\S+Z \[/m)[0]?.trimEnd();
  return later ? { ...groups, said: `${said}\n${later}`, ...(why && { why: `${why}\n${later}` }) } : groups;
}

/** The warnings for the init event's errors. The log's errors are read for each plugin, to find their file and line. */
export function announcedFailures(trial: Trial): Warning[] {
  const messages = announcedPluginErrors(trial.evidence).map(({ message }) => withRootVariable(String(message), trial));
  return warningsIn(trial, 'plugin-failed').filter(({ said = '' }) => messages.includes(said));
}

export function isLoaded({ listing, name }: Plugin, trial: Trial): boolean {
  if (listing && isDuplicate(listing)) return false;
  return mapsIn(eventsOf(trial).init?.plugins).some((loaded) =>
    listing && loaded.source ? loaded.source === idInCell(listing) : loaded.name === name,
  );
}

export const isPluginLogLine = (said: string): boolean =>
  Object.values(pluginLogLines).some((pattern) => pattern.test(said));
