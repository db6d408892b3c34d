import semver from 'semver';
import { type Warning, warning } from '../../../core/codes.js';
import type { Evidence, ListedSkill } from '../../../facts/session.js';
import { plural } from '../../../support/text.js';
import { since } from '../since.js';
import { isTerminal, sourcesOf } from './sources.js';

/** A continued session brings its first listing with it, so its own log doesn't count that one. */
const isContinued = ({ earlier, main: [first] }: Evidence): boolean =>
  earlier !== undefined || (first?.messages.some(({ role }) => role === 'assistant') ?? false);

/** Warns of missing sources, and of sources that disagree. `listing` is the first listing of the first request. */
export function crossCheck(evidence: Evidence, listing: ListedSkill[] | null): Warning[] {
  const { counts, mainRequests } = sourcesOf(evidence).log;
  const missing = findMissing(evidence, listing);
  const taken = evidence.main.length;
  return [
    missing.length > 0 &&
      warning(
        'source-missing',
        `Not observed: ${missing.join(', ')}. The log line or event behind it is missing, or this version words it differently.`,
      ),
    listing !== null &&
      !isContinued(evidence) &&
      counts.sent !== null &&
      counts.sent !== listing.length &&
      warning(
        'listing-miscounted',
        `The log says that ${counts.sent} skills were sent, and the listing in the request has ${listing.length}.`,
      ),
    mainRequests > 0 &&
      mainRequests !== taken &&
      warning(
        'threads-miscounted',
        `The log has ${plural(mainRequests, 'main request')} and probe took ${taken} for the main thread's, so some facts may be another thread's.`,
      ),
  ].filter((found) => found !== false);
}

function findMissing(evidence: Evidence, listing: ListedSkill[] | null): string[] {
  const { log, events } = sourcesOf(evidence);
  const { counts } = log;
  const loadsSkills = listing?.length !== 0 || Boolean(events.skills?.length) || !events.init;
  const expected: Record<string, unknown> = {
    ...(loadsSkills && {
      'log.loaded.user': counts.user,
      'log.loaded.project': counts.project,
      'log.loaded.managed': counts.managed,
      'log.bundled': counts.bundled,
      ...(semver.gte(evidence.version, since.builtinPluginCount) && { 'log.builtinPlugin': counts.builtinPlugin }),
    }),
    ...(listing?.length && !isContinued(evidence) && { 'log.sent': counts.sent }),
    ...(!isTerminal(evidence) && {
      'skills.registered': events.skills,
      'plugins.loaded': events.plugins,
      agents: events.agents,
    }),
    ...(counts.plugin && { 'log.loaded.plugin.*': Object.keys(log.perPlugin)[0] ?? null }),
  };
  return Object.keys(expected).filter((fact) => expected[fact] === null);
}
