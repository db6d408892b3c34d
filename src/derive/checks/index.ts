import { type Warning, warning } from '../../core/codes.js';
import { factOf, listOf } from '../../core/fact.js';
import { holds } from '../../facts/matchers.js';
import { whyCannotFail } from './cannot-fail.js';
import { type Check, splitThread } from './check.js';
import { findMarkerWarnings } from './markers.js';
import { findNearMisses } from './near-miss.js';
import { whyNotAsked } from './not-asked.js';
import { findUnused } from './unused.js';

/** Warns about expectations that are valid but don't check what they seem to. */
export function findCheckWarnings(cell: Omit<Check, 'fact' | 'matcher'>): Warning[] {
  const { matrix, row, observation, expectations } = cell;
  return [
    ...Object.entries(expectations).flatMap(([fact, matcher]) => findWarningsOfCheck({ ...cell, fact, matcher })),
    ...findUnused(matrix, row, observation.version).map((message) => warning('vacuous', message)),
  ];
}

function findWarningsOfCheck(check: Check): Warning[] {
  const { fact, matcher, row, observation } = check;
  const notAsked = whyNotAsked(fact, row);
  const isMet = holds(matcher, factOf(observation.facts, fact));
  if (notAsked) return [warning(isMet ? 'vacuous' : 'fact-not-asked', notAsked)];
  if (!isMet || fact === 'warnings') return [];
  const misses = findNearMisses(check);
  const cause = misses.length > 0 ? undefined : whyCannotFail(check);
  return [
    ...misses.map((message) => warning('vacuous', message)),
    ...(cause ? [warning('vacuous', `The check of ${fact} could not have failed: ${cause}.`)] : []),
    ...findMarkerWarnings(check),
    ...findDeferredTools(check),
  ];
}

/** Warns about a check that a tool isn't offered, where it would fail if deferred tools counted. */
function findDeferredTools({ fact, matcher, expectations, observation: { facts } }: Check): Warning[] {
  const [thread, name] = splitThread(fact);
  const knows = [`${thread}tools.deferred`, `${thread}tools.available`].some((other) => other in expectations);
  const offered = listOf(facts, fact);
  if (knows || !offered || (name !== 'tools.offered' && name !== 'tools.finally')) return [];
  const hidden = (listOf(facts, `${thread}tools.deferred`) ?? []).filter(
    (tool) => !offered.includes(tool) && !holds(matcher, [...offered, tool]),
  );
  if (hidden.length === 0) return [];
  const message = `${fact} lacks ${hidden.join(', ')} only because ${hidden.length > 1 ? 'they are' : 'it is'} deferred: the model can still call ${hidden.length > 1 ? 'them' : 'it'}. Check ${thread}tools.available.`;
  return [warning('tool-deferred', message)];
}
