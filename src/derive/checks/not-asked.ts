import type { Row } from '../../core/row.js';
import { callsOfThread } from '../../core/script.js';
import { catalogue } from '../../harness/registry.js';
import { suggest } from '../../support/text.js';

/** Says why a row doesn't ask for a fact that it expects, so that no harness could give the fact a value. */
export function whyNotAsked(fact: string, row: Row): string | undefined {
  const [, child, family = fact, name = ''] =
    /^(?:child\.([\w-]+)\.)?(?:(markers|reached|reachedBy|extract|step)\.(.+))?/s.exec(fact) ?? [];
  const lacks = (key: string, wanted: string, given: string[]) =>
    given.includes(wanted)
      ? undefined
      : `${fact} is expected, and the row's ${key} has no "${wanted}".${suggest(wanted, given)}`;
  const whyNotDue = (prefix: string, reason: string) => {
    if (catalogue.isDue(row, fact)) return undefined;
    const due = [...catalogue.dueFor(row).keys()].filter((other) => other.startsWith(prefix));
    return `${fact} is expected, and the row's ${reason}.${suggest(fact, due)}`;
  };

  if (child !== undefined && !Object.hasOwn(row.children, child))
    return lacks('children', child, Object.keys(row.children));
  if (family === 'step') {
    const calls = callsOfThread(row, child).map((call) => call.name);
    return lacks('script', name, calls);
  }
  if (['markers', 'reached', 'reachedBy'].includes(family)) return lacks('markers', name, row.markers);
  if (family === 'extract') return lacks(family, name, Object.keys(row.extract));
  if (fact.startsWith('earlier.')) return whyNotDue('earlier.', 'earlier sessions script no such call');
  if (fact.startsWith('guard.')) return whyNotDue('guard.', 'guards give no such fact');
  if (['skills.callable', 'skills.denied'].includes(fact) && !row.sweep) return `${fact} needs sweep: true.`;
  if (fact === 'git.pushed' && !row.repo && row.setup.length === 0)
    return `${fact} needs repo, which gives the cell an origin.`;
  if (['files.changed', 'git.commits'].includes(fact) && row.cwd.split('/')[0] !== 'workspace')
    return `${fact} looks at workspace/ alone, and the session starts in ${row.cwd}.`;
  return undefined;
}
