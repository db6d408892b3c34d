import type { Row } from '../../core/row.js';
import { systemText, textsIn } from '../../protocol/request.js';
import { sum } from '../../support/json.js';
import { bookkeeping, type FactGroup, given } from '../definition.js';
import { countMarker } from '../markers/count.js';
import { findPlaces, toolTexts } from '../markers/heard.js';

const ofMarkers = {
  followsModel: true,
  members: ({ markers }: Row) => Object.fromEntries(markers.map((marker) => [marker, undefined])),
} as const;

export const markerFacts: FactGroup = {
  title: 'Markers',
  notes: `Check a leak with \`reached\`. [Markers](matrix.md#markers) says in which forms a text is found.

A place in \`reachedBy\` is \`call.N\` for the script's Nth call, \`tool.NAME\` for a call that no script made, \`system\`,
\`tools\` or \`messages\`. It is \`side\` if only a request on the side held the text. A child's place starts with
\`child.<marker>.\`, and that of the Nth earlier session with \`earlier.N.\`.`,
  definitions: [
    {
      ...given,
      ...ofMarkers,
      name: 'reached.<text>',
      type: 'boolean',
      doc: "Whether the text stood in any request of any thread or earlier session, outside the model's own turns",
      derive: (session, marker) => findPlaces(session, marker).length > 0,
    },
    {
      ...bookkeeping,
      ...ofMarkers,
      name: 'reachedBy.<text>',
      explainedBy: ['reached.<text>'],
      compared: false,
      alwaysTracked: true,
      type: 'list',
      doc: 'The places where it came in',
      derive: findPlaces,
    },
    {
      ...given,
      ...ofMarkers,
      name: 'markers.<text>',
      revision: 2,
      type: 'number',
      doc: "How often the text stands in the last request, outside the model's own turns. A child's inherited turns count",
      perThread: true,
      derive({ thread: { last, heard }, withoutPaths }, marker) {
        const attached = heard.flatMap((message) => message.attached ?? []);
        const texts = [systemText(last), ...toolTexts(last), ...textsIn(heard), ...attached];
        return sum(texts.map((text) => countMarker(withoutPaths(text), marker)));
      },
    },
  ],
};
