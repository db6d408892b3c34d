import semver from 'semver';
import { type SessionError, warning } from '../../core/codes.js';
import type { Evidence, ListedSkill, Reading } from '../../facts/session.js';
import { describeEnd } from '../../process/spawn.js';
import { type ModelRequest, systemText, textsOf, toolNames } from '../../protocol/request.js';
import { clip } from '../../support/text.js';
import { rejectedFlag } from '../flags.js';
import { callJudge } from './calls.js';
import { crossCheck } from './cross-check.js';
import { readHookLog } from './hook-log.js';
import { readHooks } from './hooks.js';
import { findIgnoredConfig } from './ignored-config.js';
import { readListing } from './listing.js';
import { since } from './since.js';
import { findUnannounced, skillFilesIn } from './skill-files.js';
import { isTerminal, sourcesOf } from './sources.js';

const unreadableCompaction = warning(
  'source-missing',
  'Not observed: compactions. The session was compacted, and the event that marks it is missing or worded differently.',
);

export function read(evidence: Evidence): Reading {
  const { log, events } = sourcesOf(evidence);
  const [first] = evidence.main;
  const skills = first ? findListing(first, evidence) : [];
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
      ...(first ? crossCheck(evidence, skills) : []),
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
      printed: [...events.hookOutputs, ...hookLog.printed],
    }),
    tellsDenials: true,
    hasCodes: true,
    inventory: { ...events.inventory, names: [...known, ...names], dormant },
  };
}

function findListing(request: ModelRequest, evidence: Evidence): ListedSkill[] | null {
  const { row, instructions = '' } = evidence;
  const { log, events } = sourcesOf(evidence);
  const isOwn = (text: string) =>
    row.prompt.includes(text) || /^(<command-message>|<command-name>|Base directory for this skill)/.test(text);
  const texts = request.messages.flatMap(textsOf).filter((text) => !isOwn(text));
  const offersSkills = toolNames(request).some((name) => /skill/i.test(name));
  if (offersSkills) texts.unshift(systemText(request).replace(instructions, ''));
  return readListing(texts, {
    known: events.inventory.names,
    offerable: (offersSkills && events.skills) || [],
    sent: log.counts.sent,
    skillFiles: () => skillFilesIn(evidence),
  });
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
  if (results.length === 0 && !isTerminal(evidence))
    return { code: 'crashed', message: `${label} gave no result. It ${describeEnd(ended)}.` };
  // An API error still has the subtype "success". A limit that the row set itself, like --max-turns, is a fact.
  const failed = results.find(
    ({ is_error, subtype }) => (is_error || subtype !== 'success') && !String(subtype).startsWith('error_max_'),
  );
  if (failed) {
    const message = `The session ended in an error: ${clip(String(failed.result ?? failed.errors ?? failed.subtype), 400)}`;
    return { code: failed.subtype === 'success' ? 'api-error' : 'crashed', message };
  }
  const isLimited = results.some(({ subtype }) => subtype !== 'success');
  return ended.exitCode === 0 || isLimited
    ? undefined
    : { code: 'crashed', message: `${label} ${describeEnd(ended)}.` };
}
