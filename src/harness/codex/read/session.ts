import type { SessionError, Warning } from '../../../core/codes.js';
import type { Evidence, Reading } from '../../../facts/session.js';
import { answeredCalls } from '../../../protocol/request.js';
import { isMap, type JsonObject, mapsIn, parseLines, textAt } from '../../../support/json.js';
import { apiError, crashError } from '../../shared/session/errors.js';
import { rejectedFlag } from '../../shared/session/flags.js';
import { isRuleFile } from '../config/files.js';
import { findSandboxError, writableFoldersIn } from '../launch/sandbox.js';
import { judgeCalls } from './calls.js';
import { findIgnoredConfig } from './ignored-config.js';
import { skillsIn } from './listing.js';
import { findNotices } from './notices.js';
import { asksForSummary, requestKindOf } from './threads.js';

export function read(evidence: Evidence): Reading {
  const { ended, main, requests } = evidence;
  const [first] = main;
  const skills = first ? skillsIn(first) : [];
  const events = parseLines(ended.stdout);
  const items = mapsIn(events.map(({ type, item }) => type === 'item.completed' && item));
  const reply = items.findLast(({ type }) => type === 'agent_message')?.text;
  const notices = findNotices(items, ended.stderr);
  const ignored = first ? findIgnoredConfig(evidence, skills, notices) : [];
  const isUntrusted = ({ code }: Warning) => code === 'untrusted-workspace';
  const summaries = requests
    .filter(({ exchange }) => !exchange.headers['x-codex-parent-thread-id'])
    .filter((request) => requestKindOf(request.exchange.headers) === 'compaction' || asksForSummary(request));
  // A result that comes just before a compaction is only in the request for the summary.
  const printed = summaries.flatMap(({ messages }) => messages);
  // The calls of an earlier session have no events in this one.
  const inherited = answeredCalls(first?.messages ?? []).map(({ id }) => id);
  const calls = answeredCalls([...main.flatMap(({ messages }) => messages), ...printed]);
  const rules = Object.entries(evidence.files).flatMap(([file, text]) => (isRuleFile(file) && text) || []);
  const ownCalls = calls.filter(({ id }) => !inherited.includes(id));
  const sources = { main: ownCalls, items, stderr: ended.stderr, rules: rules.join('\n') };
  return {
    skills: skills?.map(({ name, description }) => ({ name, description })) ?? null,
    reply: textAt(reply) ?? null,
    compactions: summaries.length,
    // Codex's notice of an untrusted project gives way to warnings that name the files.
    warnings: [...notices.filter((notice) => !isUntrusted(notice) || !ignored.some(isUntrusted)), ...ignored],
    error: findSandboxError(evidence, items) ?? findError(evidence, events),
    logLines: [],
    placeholderTools: [],
    indirectTools: [],
    printed,
    judgeCalls: (answered) => judgeCalls(answered, sources),
    tellsDenials: true,
    hasCodes: false,
    writableFolders: first && writableFoldersIn(first),
    inventory: { names: [], dormant: [], plugins: {} },
  };
}

function findError({ ended, version }: Evidence, events: JsonObject[]): SessionError | undefined {
  const label = `Codex ${version}`;
  const flag = /^error: unexpected argument '(--?\w[^']*)'/m.exec(ended.stderr)?.[1];
  if (flag) return rejectedFlag(label, flag);
  const end = events.findLast(({ type }) => type === 'turn.completed' || type === 'turn.failed');
  if (end?.type === 'turn.failed') return apiError(isMap(end.error) ? end.error.message : end.error);
  if (ended.exitCode !== 0) return crashError(label, ended);
  return end ? undefined : crashError(label, ended, 'finished no turn');
}
