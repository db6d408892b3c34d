import type { Observation } from '../core/cell.js';
import { type Warning, warning } from '../core/codes.js';
import type { Expectations } from '../core/fact.js';
import type { Row } from '../core/row.js';
import { holds } from '../facts/matchers.js';
import { suggest } from '../support/text.js';

/** Warns about expectations that are valid but can't mean what they say. */
export function findCheckWarnings(row: Row, _observation: Observation, expectations: Expectations): Warning[] {
  return Object.entries(expectations)
    .filter(([, matcher]) => !holds(matcher, null))
    .flatMap(([fact]) => whyNotAsked(fact, row) ?? [])
    .map((message) => warning('fact-not-asked', message));
}

/** Why an expected fact can't be what the row means, whatever the harness does. */
function whyNotAsked(fact: string, row: Row): string | undefined {
  const [, child, family = fact, name = ''] = /^(?:child\.([\w-]+)\.)?(?:(markers|extract)\.(.+))?/s.exec(fact) ?? [];
  const lacks = (key: string, wanted: string, given: string[]) =>
    given.includes(wanted)
      ? undefined
      : `${fact} is expected, and the row's ${key} has no "${wanted}".${suggest(wanted, given)}`;
  const ofChild = child === undefined ? undefined : lacks('children', child, Object.keys(row.children));
  if (ofChild) return ofChild;
  if (family === 'markers') return lacks(family, name, row.markers);
  if (family === 'extract') return lacks(family, name, Object.keys(row.extract));
  if (['skills.callable', 'skills.denied'].includes(fact) && !row.sweep) return `${fact} needs sweep: true.`;
  if (['files.changed', 'git.commits'].includes(fact) && row.cwd.split('/')[0] !== 'workspace')
    return `${fact} looks at workspace/ alone, and the session starts in ${row.cwd}.`;
  return undefined;
}
