import { rootVariable } from '../../../core/row.js';
import { mapsIn } from '../../../support/json.js';
import type { Trial } from '../../inspector.js';
import { idInCell, isDuplicate } from '../config/marketplaces.js';
import type { Plugin } from '../config/plugins.js';
import { sourcesOf } from '../sources.js';
import { noticesOf } from '../warnings/notices.js';
import { pluginLogLines } from '../warnings/plugins.js';

// The init event has the errors of a plugin that --plugin-dir names. Those of an installed one are only in the log.

/** The named groups of each message of one kind, with the cell's root as warnings spell it. */
export const logged = (kind: keyof typeof pluginLogLines, { evidence }: Trial): Record<string, string>[] =>
  noticesOf(evidence)
    .find(pluginLogLines[kind])
    .map(({ groups, input }) =>
      Object.fromEntries(
        Object.entries({ ...groups, said: input }).map(([key, text = '']) => [
          key,
          text.replaceAll(evidence.root, () => rootVariable),
        ]),
      ),
    );

export function isLoaded({ listing, name }: Plugin, { evidence }: Trial): boolean {
  const init = sourcesOf(evidence).events.all.find(({ type, subtype }) => type === 'system' && subtype === 'init');
  if (!listing) return mapsIn(init?.plugins).some((loaded) => loaded.name === name);
  return (
    !isDuplicate(listing) &&
    mapsIn(init?.plugins).some((loaded) => (loaded.source ? loaded.source === idInCell(listing) : loaded.name === name))
  );
}
