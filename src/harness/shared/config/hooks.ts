import type { KeyPath } from '../../../core/edit.js';
import { indexedMaps, type Json, type JsonObject, mapAt, textAt } from '../../../support/json.js';

// Claude Code and Codex write hooks alike: each event has groups, and each group has a matcher and a list of hooks.

export interface HookEntry {
  event: string;
  matcher?: string;
  entry: JsonObject;
  /** The path of the entry in its file. */
  keys: KeyPath;
}

/** Each event's groups. `above` is the path of `events` in their file. */
export const readGroups = (events: Json | undefined, above: KeyPath) =>
  Object.entries(mapAt(events)).flatMap(([event, groups]) =>
    indexedMaps(groups).map(({ entry: group, index }) => ({ event, group, keys: [...above, event, index] })),
  );

export const hookEntries = (events: Json | undefined, above: KeyPath): HookEntry[] =>
  readGroups(events, above).flatMap(({ event, group, keys }) =>
    indexedMaps(group.hooks).map(({ entry, index }) => {
      const matcher = textAt(group.matcher);
      return { event, matcher, entry, keys: [...keys, 'hooks', index] };
    }),
  );
