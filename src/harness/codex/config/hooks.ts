import type { KeyPath } from '../../../core/edit.js';
import type { Place } from '../../../core/inspection.js';
import { isMap, type Json, type JsonObject } from '../../../support/json.js';
import { type ConfigFile, mapAt } from '../../shared/config/config-file.js';
import { lineOf } from './toml-file.js';

export interface Hook {
  source: ConfigFile;
  event: string;
  matcher?: string;
  entry: JsonObject;
  /** Those of its entry, in its file. */
  keys: KeyPath;
  /** Where its command is written. */
  at: Place;
}

const mapsWithPlaces = (list: Json | undefined): [JsonObject, number][] =>
  Array.isArray(list)
    ? list.flatMap((item, index): [JsonObject, number][] => (isMap(item) ? [[item, index]] : []))
    : [];

export const placeIn = (source: ConfigFile, keys: KeyPath): Place => ({
  file: source.file,
  line: lineOf(source, keys),
});

/** Each event's groups, each of which should have a matcher and a list of hooks. */
export const readGroups = (events: Json | undefined, keys: KeyPath) =>
  Object.entries(mapAt(events)).flatMap(([event, groups]) =>
    mapsWithPlaces(groups).map(([group, index]) => ({ event, group, keys: [...keys, event, index] })),
  );

export const readHooks = (source: ConfigFile, events: Json | undefined, above: KeyPath): Hook[] =>
  readGroups(events, above).flatMap(({ event, group, keys: ofGroup }) =>
    mapsWithPlaces(group.hooks).map(([entry, index]) => {
      const keys = [...ofGroup, 'hooks', index];
      const matcher = typeof group.matcher === 'string' ? group.matcher : undefined;
      return { source, event, matcher, entry, keys, at: placeIn(source, [...keys, 'command']) };
    }),
  );

export const matcherKeys = ({ keys }: Hook): KeyPath => [...keys.slice(0, -2), 'matcher'];
