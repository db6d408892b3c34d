import { type Warning, warning } from '../../core/codes.js';
import { factOf, listOf } from '../../core/fact.js';
import type { Row } from '../../core/row.js';
import { callsIn } from '../../core/script.js';
import { holds } from '../../facts/matchers.js';
import { catalogue } from '../../harness/registry.js';
import { suggest } from '../../support/text.js';
import { whyCannotFail } from './cannot-fail.js';
import { type Check, splitThread } from './check.js';
import { findMarkerWarnings } from './markers.js';
import { findNearMisses } from './near-miss.js';
import { findUnused } from './unused.js';

/** Warns about expectations that are valid but don't check what they seem to. */
export function findCheckWarnings(cell: Omit<Check, 'fact' | 'matcher'>): Warning[] {
  const { matrix, row, observation, expectations } = cell;
  return [
    ...Object.entries(expectations).flatMap(([fact, matcher]) => warningsAbout({ ...cell, fact, matcher })),
    ...findUnused(matrix, row, observation.version).map((message) => warning('vacuous', message)),
  ];
}

function warningsAbout(check: Check): Warning[] {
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
    ...deferredTools(check),
  ];
}

/** Why an expected fact can't be what the row means, whatever the harness does. */
function whyNotAsked(fact: string, row: Row): string | undefined {
  const [, child, family = fact, name = ''] =
    /^(?:child\.([\w-]+)\.)?(?:(markers|reached|reachedBy|extract|step)\.(.+))?/s.exec(fact) ?? [];
  const lacks = (key: string, wanted: string, given: string[]) =>
    given.includes(wanted)
      ? undefined
      : `${fact} is expected, and the row's ${key} has no "${wanted}".${suggest(wanted, given)}`;
  const ofChild = child === undefined ? undefined : lacks('children', child, Object.keys(row.children));
  if (ofChild) return ofChild;
  const script = child === undefined ? row.script : (row.children[child] ?? []);
  if (family === 'step')
    return lacks(
      'script',
      name,
      callsIn(script).map((call) => call.name),
    );
  if (['markers', 'reached', 'reachedBy'].includes(family)) return lacks('markers', name, row.markers);
  if (catalogue.definitionOf(fact)?.name === 'earlier.<call>' && !catalogue.isDue(row, fact)) {
    const made = [...catalogue.dueFor(row).keys()].filter((name) => name.startsWith('earlier.'));
    return `${fact} is expected, and the row's earlier sessions script no such call.${suggest(fact, made)}`;
  }
  if (fact.startsWith('guard.') && !catalogue.isDue(row, fact)) {
    const made = [...catalogue.dueFor(row).keys()].filter((name) => name.startsWith('guard.'));
    return `${fact} is expected, and the row's guards give no such fact.${suggest(fact, made)}`;
  }
  if (family === 'extract') return lacks(family, name, Object.keys(row.extract));
  if (['skills.callable', 'skills.denied'].includes(fact) && !row.sweep) return `${fact} needs sweep: true.`;
  if (fact === 'git.pushed' && !row.repo && row.setup.length === 0)
    return `${fact} needs repo, which gives the cell an origin.`;
  if (['files.changed', 'git.commits'].includes(fact) && row.cwd.split('/')[0] !== 'workspace')
    return `${fact} looks at workspace/ alone, and the session starts in ${row.cwd}.`;
  return undefined;
}

/** A check that a tool isn't offered, which would fail if deferred tools counted. */
function deferredTools({ fact, matcher, expectations, observation: { facts } }: Check): Warning[] {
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
