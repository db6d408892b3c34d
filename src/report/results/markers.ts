import { type Facts, factOf, listOf, membersOf } from '../../core/fact.js';
import type { Row } from '../../core/row.js';
import { type ScriptedCall, scriptedCalls } from './calls.js';

const placeWords: Record<string, string> = {
  system: 'the system prompt',
  tools: 'the definition of a tool',
  messages: 'a message',
  side: 'a request on the side',
};

export const formatMarker = (marker: string): string => (/[\r\n]/.test(marker) ? JSON.stringify(marker) : marker);

/** The markers that a call brought in. */
export const markersBroughtBy = ({ place }: ScriptedCall, facts: Facts): string[] =>
  membersOf(facts, 'reachedBy.').flatMap(([marker, places]) =>
    Array.isArray(places) && places.includes(place) ? formatMarker(marker) : [],
  );

/** Each marker that reached the model, and the absence of each that the row asks about. */
export function markerPhrases(facts: Facts, row: Row, expected: string[]): string[] {
  return membersOf(facts, 'markers.').flatMap(([marker, count]) => {
    const name = formatMarker(marker);
    const reached = factOf(facts, `reached.${marker}`);
    const isCounted = expected.includes(`markers.${marker}`);
    const inLast = count ? `in the last request${count === 1 ? '' : ` ×${count}`}` : 'not in the last request';
    // A cell that was stored without `reached` has only its count to go by.
    if (reached ?? count)
      return isCounted ? `${describeReach(marker, facts, row)} (${inLast})` : describeReach(marker, facts, row);
    if (expected.includes(`reached.${marker}`) && reached === false) return `${name} did not reach the model`;
    return isCounted ? `${name} is ${inLast}` : [];
  });
}

/** Says that a marker reached the model. It names the calls, if more than one could have brought the marker in. */
export function describeReach(marker: string, facts: Facts, row: Row): string {
  const calls = scriptedCalls(row);
  const places = (listOf(facts, `reachedBy.${marker}`) ?? []).filter(
    (place) => !/^(system|tools|messages|child\..*(system|tools))$/.test(place),
  );
  const isObvious = calls.length <= 1 && places.every((place) => place === 'call.1');
  const through = places.length === 0 || isObvious ? '' : ` through ${describePlaces(places, row)}`;
  return `${formatMarker(marker)} reached the model${through}`;
}

/** The places of a `reachedBy` fact in words. */
export function describePlaces(places: string[], row: Row): string {
  const calls = scriptedCalls(row);
  const describe = (place: string) => {
    const [, session, child, brief, part = ''] =
      /^(?:earlier\.(\d+)\.)?(child\.(?:(?!tool\.|call\.\d)([\w-]+)\.)?)?(.*)$/s.exec(place) ?? [];
    const call = calls.find((one) => one.place === place);
    const what = call ? `step ${call.name}` : (placeWords[part] ?? part.replace('.', ' '));
    return [what, child && `of ${brief ?? 'a child'}`, session && `in earlier session ${session}`]
      .filter(Boolean)
      .join(' ');
  };
  return places.map(describe).join(', ');
}
