import { factOf, listOf, membersOf } from '../../core/fact.js';
import { isOpenFamily, prefixOf } from '../../facts/definition.js';
import { isConditions } from '../../facts/matchers.js';
import { catalogue } from '../../harness/registry.js';
import { toList } from '../../support/json.js';
import { fitsWildcard, isSlip } from '../../support/text.js';
import { type Check, excludedBy, splitThread } from './check.js';

/** Finds where a check for an absence holds only because a name is slightly off. Returns a sentence for each name. */
export function findNearMisses(check: Check): string[] {
  const { fact, matcher, observation } = check;
  const value = factOf(observation.facts, fact);
  if (value === null) return missedMember(check);
  const say = (item: string, meant: string | undefined) =>
    meant === undefined ? [] : `${fact} excludes "${item}", which matches nothing. Did you mean ${meant}?`;
  return excludedBy(matcher).flatMap((item) => {
    if (Array.isArray(value)) return say(item, meantInList(item, check));
    const at = typeof value === 'string' ? value.toLowerCase().indexOf(item.toLowerCase()) : -1;
    return say(item, at === -1 ? undefined : `"${String(value).slice(at, at + item.length)}"`);
  });
}

function meantInList(item: string, { fact, matcher, row, observation: { facts } }: Check): string | undefined {
  const [thread, name] = splitThread(fact);
  const family = `${thread}${name.split('.')[0]}.`;
  const isExtract = name.startsWith('extract.');
  const siblings = isExtract ? [] : Object.keys(facts).filter((other) => other.startsWith(family));
  const known = [fact, ...siblings].flatMap((other) => listOf(facts, other) ?? []);
  // A name that the session or the row's own files have is no slip, however like another it looks.
  const planted = Object.keys(row.files).flatMap((file) => file.replace(/\.md$/, '').split('/'));
  if ([...known, ...planted].some((real) => fitsWildcard(item, real))) return undefined;

  const parts = item.split(/[,|]/).map((part) => part.trim());
  if (parts.length > 1 && !isExtract && (name !== 'files.changed' || parts.some((part) => known.includes(part)))) {
    const event = name.startsWith('hooks.') ? (/^\w+:/.exec(item)?.[0] ?? '') : '';
    const hasEvent = (part: string) => part.includes(':') || known.includes(part);
    return `the list [${parts.map((part) => (hasEvent(part) ? part : event + part)).join(', ')}]`;
  }
  const wanted = isConditions(matcher) ? toList(matcher.includes ?? []).map(String) : [];
  const meant = known.find(
    (real) =>
      !wanted.includes(real) &&
      (isSlip(item, real) ||
        fitsWildcard(item.toLowerCase(), real.toLowerCase()) ||
        lacksPrefix(item, real) ||
        (name.startsWith('memory.') && lacksRoot(item, real))),
  );
  return meant && `"${meant}"`;
}

/** A plugin's name, a hook's event, half of an MCP tool's name or a folder that was left off. */
const lacksPrefix = (item: string, real: string): boolean =>
  real.endsWith(`:${item}`) ||
  real.startsWith(`${item}:`) ||
  real.endsWith(`__${item}`) ||
  real.startsWith(`${item}__`) ||
  real === `workspace/${item}` ||
  item === `workspace/${real}` ||
  item === `./${real}`;

/** Whether an instruction file is named as in a shell, or by its last parts, instead of by its path under the root. */
const lacksRoot = (item: string, real: string): boolean =>
  fitsWildcard(item.replace(/^~\//, 'home/').replace(/^\.\//, 'workspace/'), real) ||
  (!/^(home|workspace)\//.test(item) && fitsWildcard(`*/${item}`, real));

function missedMember({ fact, row, observation }: Check): string[] {
  const { definition, member = '' } = catalogue.find(fact) ?? {};
  if (!definition || !isOpenFamily(definition) || JSON.stringify(row.script).includes(JSON.stringify(member)))
    return [];
  const prefix = `${splitThread(fact)[0]}${prefixOf(definition)}`;
  const meant = membersOf(observation.facts, prefix).find(([real]) => isSlip(member, real));
  return meant ? [`${fact} is not observed, and ${prefix}${meant[0]} is. Did you mean that?`] : [];
}
