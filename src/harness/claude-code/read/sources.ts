import semver from 'semver';
import type { Evidence } from '../../../facts/session.js';
import { memoize } from '../../../support/memoize.js';
import { since } from '../since.js';
import { readTerminalEvents } from '../terminal/events.js';
import { readDebugLog } from './debug-log.js';
import { readEvents } from './events.js';

export const isTerminal = ({ ended }: Evidence): boolean => ended.screen !== undefined;

/** A session's log and events, parsed once however many facts ask. */
export const sourcesOf = memoize((evidence: Evidence) => ({
  log: readDebugLog(evidence.log ?? ''),
  events: isTerminal(evidence)
    ? readTerminalEvents(evidence)
    : readEvents(evidence.ended.stdout, semver.gte(evidence.version, since.pluginErrors)),
}));
