import semver from 'semver';
import type { Evidence } from '../../../facts/session.js';
import { since } from '../since.js';
import { readTerminalEvents } from '../terminal/events.js';
import { type DebugLog, readDebugLog } from './debug-log.js';
import { type Events, readEvents } from './events.js';

interface ParsedOutput {
  log: DebugLog;
  events: Events;
}

export const isTerminal = ({ ended }: Evidence): boolean => ended.screen !== undefined;

const parsed = new WeakMap<Evidence, ParsedOutput>();

/** A session's log and events, parsed once however many facts ask. */
export function sourcesOf(evidence: Evidence): ParsedOutput {
  const sources = parsed.get(evidence) ?? {
    log: readDebugLog(evidence.log ?? ''),
    events: isTerminal(evidence)
      ? readTerminalEvents(evidence)
      : readEvents(evidence.ended.stdout, semver.gte(evidence.version, since.pluginErrors)),
  };
  parsed.set(evidence, sources);
  return sources;
}
