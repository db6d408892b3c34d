import type { Evidence } from '../../../facts/session.js';
import { type JsonObject, mapAt, mapsIn } from '../../../support/json.js';

// Auto mode has a model judge each call that no rule settles. Some releases ask it in a request on the side, and others
// expect its verdict with the main reply. A script gives neither.

const askedOnTheSide = /^\S+Z \[DEBUG\] \[auto-mode\] new action being classified: .* id=(\S+)$/gm;
const noVerdictInReply = /^(\S+Z) \[WARN\] \[server-classifier\] (\S+): the server-side classifier does not run/gm;

/** The ids of the calls that a scripted session put to auto mode's model in a request on the side. */
export const findAskedOnTheSide = ({ log, mode }: Evidence): string[] =>
  mode === 'scripted' ? [...(log ?? '').matchAll(askedOnTheSide)].map(([, id = '']) => id) : [];

/**
 * The ids of a transcript's calls on which the reply had no verdict. A log line names only the tool, so it is paired
 * with the first call of that tool that was answered after it.
 */
export function findWithoutVerdict(log: string, entries: JsonObject[]): string[] {
  const blocks = entries.flatMap(({ message, timestamp }) =>
    mapsIn(mapAt(message).content).map((block) => ({ block, time: String(timestamp) })),
  );
  const answeredAt = new Map(blocks.map(({ block, time }) => [block.tool_use_id, time]));
  const found: string[] = [];
  for (const [, loggedAt = '', tool] of log.matchAll(noVerdictInReply)) {
    const waiting = blocks.find(
      ({ block: { type, name, id }, time }) =>
        type === 'tool_use' &&
        name === tool &&
        !found.includes(String(id)) &&
        time <= loggedAt &&
        loggedAt <= (answeredAt.get(id) ?? ''),
    );
    if (waiting) found.push(String(waiting.block.id));
  }
  return found;
}

/** Whether a result is an error only because some calls got no verdict. */
export const lacksOnlyVerdicts = ({ errors, api_error_status }: JsonObject): boolean =>
  !api_error_status &&
  Array.isArray(errors) &&
  errors.length > 0 &&
  errors.every((error) => String(error).endsWith('[auto_mode_unchecked]'));
