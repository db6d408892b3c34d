import type { KeyPath } from '../../../core/edit.js';
import type { Place } from '../../../core/inspection.js';
import { isMap, type Json, type JsonObject } from '../../../support/json.js';
import { type ConfigFile, mapAt } from '../../shared/config/config-file.js';
import { placeIn } from './toml-file.js';

export interface CodexHook {
  source: ConfigFile;
  event: string;
  matcher?: string;
  entry: JsonObject;
  /** The path of the entry in its file. */
  keys: KeyPath;
  /** Where its command is written. */
  at: Place;
}

const indexedMaps = (list: Json | undefined) =>
  (Array.isArray(list) ? list : []).flatMap((map, index) => (isMap(map) ? { map, index } : []));

/** Each event's groups, each of which should have a matcher and a list of hooks. */
export const readGroups = (events: Json | undefined, keys: KeyPath) =>
  Object.entries(mapAt(events)).flatMap(([event, groups]) =>
    indexedMaps(groups).map(({ map: group, index }) => ({ event, group, keys: [...keys, event, index] })),
  );

export const readHooks = (source: ConfigFile, events: Json | undefined, above: KeyPath): CodexHook[] =>
  readGroups(events, above).flatMap(({ event, group, keys: ofGroup }) =>
    indexedMaps(group.hooks).map(({ map: entry, index }) => {
      const keys = [...ofGroup, 'hooks', index];
      const matcher = typeof group.matcher === 'string' ? group.matcher : undefined;
      return { source, event, matcher, entry, keys, at: placeIn(source, [...keys, 'command']) };
    }),
  );
