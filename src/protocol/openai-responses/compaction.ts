import type { WireRequest } from '../../core/recording.js';
import { type JsonObject, mapsIn } from '../../support/json.js';
import { pathOf } from '../wire.js';

// The API compacts a conversation itself: at `compactPath`, or when the input ends in a trigger.

export const compactPath = '/v1/responses/compact';

/** The role of the empty message that ends a decoded request for a compaction. */
export const compactionRole = 'compaction';

export const asksToCompact = (wire: WireRequest): boolean =>
  pathOf(wire) === compactPath || mapsIn(wire.body.input).at(-1)?.type === 'compaction_trigger';

/**
 * The summary is one opaque item. At `compactPath` the answer is the whole new history, which keeps the user's
 * messages.
 */
export function compactedOutput(wire: WireRequest, summary: string): JsonObject[] {
  const kept = pathOf(wire) === compactPath ? mapsIn(wire.body.input).filter(({ role }) => role === 'user') : [];
  return [...kept, { type: 'compaction', encrypted_content: summary }];
}
