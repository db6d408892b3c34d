import semver from 'semver';
import { type SessionError, warning } from '../../../core/codes.js';
import type { Evidence, ListedSkill, Reading } from '../../../facts/session.js';
import { type ModelRequest, systemText, textsOf, toolNames } from '../../../protocol/request.js';
import type { JsonObject } from '../../../support/json.js';
import { clip } from '../../../support/text.js';
import { crashError } from '../../shared/session/errors.js';
import { rejectedFlag } from '../../shared/session/flags.js';
import { since } from '../since.js';
import { findIgnoredConfig } from '../warnings/index.js';
import { findAskedOnTheSide, lacksOnlyVerdicts } from './auto-mode.js';
import { callJudge } from './calls.js';
import { listingClues, readListings } from './context.js';
import { crossCheck } from './cross-check.js';
import { readHookLog } from './hooks/log.js';
import { readHooks } from './hooks/runs.js';
import { joinListings, readListing } from './listing.js';
import { writableFoldersIn } from './sandbox.js';
import { findUnannounced } from './skill-files.js';
import { isTerminal, sourcesOf } from './sources.js';

const unreadableCompaction = warning(
  'source-missing',
  'Not observed: compactions. The session was compacted, and the event that marks it is missing or worded differently.',
);

export function read(evidence: Evidence): Reading {
  const { log, events } = sourcesOf(evidence);
  const [first] = evidence.main;
  const listings = first ? findListings(first, evidence) : [];
  const skills = joinListings(listings);
  const known = [...events.inventory.names, ...(skills ?? []).map(({ name }) => name)];
  const { names, dormant } = evidence.row.sweep ? findUnannounced(evidence, known) : { names: [], dormant: [] };
  const hookLog = readHookLog(evidence.log ?? '');
  const { warnings: hookWarnings, ...hooks } = readHooks(evidence, hookLog);
  return {
    ...hooks,
    compactions: events.compactions,
    skills,
    reply: events.reply,
    warnings: [
      ...findIgnoredConfig(evidence),
      ...(first ? crossCheck(evidence, skills && (listings[0] ?? [])) : []),
      ...hookWarnings,
      ...(events.compactions === null ? [unreadableCompaction] : []),
    ],
    error: findError(evidence),
    logLines: log.lines,
    placeholderTools: ['DeferredToolPlaceholder'],
    indirectTools: ['default', ...(events.tools.includes('Task') ? ['Task'] : [])],
    printed: events.messages,
    judgeCalls: callJudge(log.validations, {
      denied: events.deniedCalls,
      notes: events.callNotes,
      unjudged: new Set([...events.unjudgedCalls, ...findAskedOnTheSide(evidence)]),
      printed: [...events.hookOutputs, ...hookLog.printed],
    }),
    tellsDenials: true,
    hasCodes: true,
    writableFolders: first && writableFoldersIn(first),
    inventory: { ...events.inventory, names: [...known, ...names], dormant },
  };
}

function findListings(request: ModelRequest, evidence: Evidence): (ListedSkill[] | null)[] {
  const listings = readListings(request, evidence);
  return listings.length > 0 ? listings : [findMovedListing(request, evidence)];
}

/** A listing in another place or form than the known ones must not pass for none. */
function findMovedListing(request: ModelRequest, evidence: Evidence): ListedSkill[] | null {
  const { row, instructions = '' } = evidence;
  const isOwn = (text: string) =>
    row.prompt.includes(text) || /^(<command-message>|<command-name>|Base directory for this skill)/.test(text);
  const texts = request.messages.flatMap(textsOf).filter((text) => !isOwn(text));
  const offersSkills = toolNames(request).some((name) => /skill/i.test(name));
  if (offersSkills) texts.unshift(systemText(request).replace(instructions, ''));
  const offerable = offersSkills ? (sourcesOf(evidence).events.skills ?? []) : [];
  return readListing(texts, listingClues(evidence, offerable));
}

function findError(evidence: Evidence): SessionError | undefined {
  const { ended, version } = evidence;
  const { results } = sourcesOf(evidence).events;
  const label = `Claude Code ${version}`;
  const flag = /^error: unknown option '([^'=]+)/m.exec(ended.screen ?? ended.stderr)?.[1];
  if (flag) {
    const added = flag === '--restricted' && semver.lt(version, since.restricted) ? since.restricted : undefined;
    return rejectedFlag(label, flag, added);
  }
  if (results.length === 0 && !isTerminal(evidence)) return crashError(label, ended, 'gave no result');
  // A limit that the row set itself, like --max-turns, is a fact. So is a call that auto mode couldn't have judged.
  const isFact = (result: JsonObject) => String(result.subtype).startsWith('error_max_') || lacksOnlyVerdicts(result);
  // An API error still has the subtype "success".
  const failed = results.find((result) => (result.is_error || result.subtype !== 'success') && !isFact(result));
  if (failed) {
    const message = `The session ended in an error: ${clip(String(failed.result ?? failed.errors ?? failed.subtype), 400)}`;
    return { code: failed.subtype === 'success' ? 'api-error' : 'crashed', message };
  }
  return ended.exitCode === 0 || results.some(isFact) ? undefined : crashError(label, ended);
}
