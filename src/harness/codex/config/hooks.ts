import type { KeyPath } from '../../../core/edit.js';
import type { Place } from '../../../core/inspection.js';
import type { Json } from '../../../support/json.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import { type HookEntry, hookEntries } from '../../shared/config/hooks.js';
import { placeIn } from './toml-file.js';

export interface CodexHook extends HookEntry {
  source: ConfigFile;
  /** Where its command is written. */
  at: Place;
}

export const readHooks = (source: ConfigFile, events: Json | undefined, above: KeyPath): CodexHook[] =>
  hookEntries(events, above).map((hook) => ({ source, ...hook, at: placeIn(source, [...hook.keys, 'command']) }));
