import semver from 'semver';
import type { Facts } from '../../core/fact.js';
import type { Rewrite } from '../../facts/normalise.js';
import { mainThread } from '../../model/server.js';
import { describeEnd } from '../../process/spawn.js';
import { messagesOf, textOf, textsOf, toolNames } from '../../protocol/request.js';
import type { JsonObject } from '../../support/json.js';
import { clip, plural } from '../../support/text.js';
import { describeRejectedFlag } from '../flags.js';
import type { Evidence, Observation } from '../harness.js';
import { type ListedSkill, skillFacts, unreadableListing } from '../skills.js';
import { callJudge } from './calls.js';
import { type DebugLog, readDebugLog } from './debug-log.js';
import { type Events, readEvents } from './events.js';
import { readListing } from './listing.js';
import { findUnannounced, readSkillFiles } from './skill-files.js';

const since = { pluginErrors: '2.1.141', builtinPluginCount: '2.1.72', restricted: '2.1.248' };

export function observe(evidence: Evidence): Observation {
  const log = readDebugLog(evidence.log);
  const events = readEvents(evidence.ended.stdout, semver.gte(evidence.version, since.pluginErrors));
  const main = mainThread(evidence.exchanges);
  const listing = findListing(main[0]?.body ?? {}, evidence, log, events);
  const known = [...events.inventory.names, ...(listing ?? []).map(({ name }) => name)];
  const { names, dormant } = evidence.row.sweep
    ? findUnannounced(evidence, events, log, known)
    : { names: [], dormant: [] };
  return {
    facts: { ...log.facts, ...events.facts, ...skillFacts(listing) },
    warnings: [
      ...log.warnings,
      ...events.warnings,
      ...crossCheck(listing, log, events, evidence.version),
      ...checkThreads(main.length, log),
    ],
    error: findError(evidence, events),
    logLines: log.lines,
    placeholderTools: ['DeferredToolPlaceholder'],
    indirectTools: ['default', ...(events.tools.includes('Task') ? ['Task'] : [])],
    printed: events.messages,
    judgeCalls: callJudge(log.validations, events.deniedCalls),
    unobservable: [],
    inventory: { ...events.inventory, names: [...known, ...names], dormant },
  };
}

export const normalise: Rewrite = (text) =>
  text
    .replace(/\b(cc_version|cch)=[\w.]+/g, '$1=<varies>')
    .replace(/(OS Version: ).*/g, '$1<os>')
    .replace(/<total_tokens>\d+/g, '<total_tokens><count>')
    .replace(/\b(duration_ms(?:: |>))\d+/g, '$1<count>')
    .replace(/\ba[0-9a-f]{16}\b/g, '<id>')
    .replace(/(agentId: |ID: |tasks\/)[0-9a-z]{7,9}\b/g, '$1<id>')
    .replace(/(tool-results\/)[\w-]+/g, '$1<id>')
    .replace(/(?<=Recent commits:\n)(?:[0-9a-f]{7,} .*\n?)+/g, (commits) => commits.replace(/^\S+/gm, '<commit>'))
    .replace(/\/claude-\d+\//g, '/claude-<uid>/');

function findListing(request: JsonObject, { row, files, instructions = '' }: Evidence, log: DebugLog, events: Events) {
  const sent = log.facts['log.sent'] as number | null;
  const isOwn = (text: string) =>
    row.prompt.includes(text) || /^(<command-message>|<command-name>|Base directory for this skill)/.test(text);
  const texts = messagesOf(request)
    .flatMap(({ blocks }) => textsOf(blocks))
    .filter((text) => !isOwn(text));
  const offersSkills = toolNames(request).some((name) => /skill/i.test(name));
  if (offersSkills) texts.unshift(textOf(request.system).replace(instructions, ''));
  const skillFiles = () => readSkillFiles(files);
  const offerable = offersSkills ? events.registered : [];
  return readListing(texts, { known: events.inventory.names, offerable, sent, skillFiles });
}

/** Warns of every source that should be there and isn't, and of two that disagree. */
function crossCheck(listing: ListedSkill[] | null, log: DebugLog, events: Events, version: string): string[] {
  const facts: Facts = { ...log.facts, ...events.facts };
  const loadsSkills = listing?.length !== 0 || events.registered.length > 0 || !events.hasInit;
  const due = [
    ...(loadsSkills ? ['log.loaded.user', 'log.loaded.project', 'log.loaded.managed', 'log.bundled'] : []),
    ...(loadsSkills && semver.gte(version, since.builtinPluginCount) ? ['log.builtinPlugin'] : []),
    ...(listing?.length ? ['log.sent'] : []),
    ...['skills.registered', 'plugins.loaded', 'agents'],
  ];
  const missing = due.filter((fact) => facts[fact] === null);
  if (log.pluginSkills && !Object.keys(facts).some((fact) => fact.startsWith('log.loaded.plugin.')))
    missing.push('log.loaded.plugin.*');

  const warnings: string[] = [];
  const sent = facts['log.sent'];
  if (missing.length > 0) {
    warnings.push(
      `Not observed: ${missing.join(', ')}. The log line or event behind it is missing, or this version words it differently.`,
    );
  }
  if (listing && sent !== null && sent !== listing.length) {
    warnings.push(`The log says that ${sent} skills were sent, and the listing in the request has ${listing.length}.`);
  }
  return [...warnings, ...(listing ? [] : [unreadableListing])];
}

function checkThreads(taken: number, { mainRequests }: DebugLog): string[] {
  if (mainRequests === 0 || mainRequests === taken) return [];
  return [
    `The log has ${plural(mainRequests, 'main request')} and probe took ${taken} for the main thread's, so some facts may be another thread's.`,
  ];
}

function findError({ ended, version }: Evidence, { results }: Events): string | undefined {
  const flag = /^error: unknown option '([^'=]+)/m.exec(ended.stderr)?.[1];
  if (flag) {
    const added = flag === '--restricted' && semver.lt(version, since.restricted) ? since.restricted : undefined;
    return describeRejectedFlag(`Claude Code ${version}`, flag, added);
  }
  if (results.length === 0) return `Claude Code ${version} gave no result. It ${describeEnd(ended)}.`;
  // An API error still has the subtype "success". A limit that the row set itself, like --max-turns, is a fact.
  const failed = results.find(
    ({ is_error, subtype }) => (is_error || subtype !== 'success') && !String(subtype).startsWith('error_max_'),
  );
  if (failed)
    return `The session ended in an error: ${clip(String(failed.result ?? failed.errors ?? failed.subtype), 400)}`;
  const isLimited = results.some(({ subtype }) => subtype !== 'success');
  return ended.exitCode === 0 || isLimited ? undefined : `Claude Code ${version} ${describeEnd(ended)}.`;
}
