import { distinctWarnings, type SessionError, warning } from '../../../core/codes.js';
import type { Evidence, Reading } from '../../../facts/session.js';
import type { Message } from '../../../protocol/request.js';
import { type JsonObject, mapAt, textAt, unique } from '../../../support/json.js';
import { clip } from '../../../support/text.js';
import { apiError, crashError } from '../../shared/session/errors.js';
import { rejectedFlag } from '../../shared/session/flags.js';
import { findWarnings } from '../warnings/index.js';
import { judgeCalls } from './calls.js';
import { dataOf, eventsIn, type SessionEvent, sessionIds, skillsLoadedIn, transcriptOf } from './events.js';
import { findFailedHooks, lookUpHooks, readHooks } from './hooks.js';
import { skillsIn } from './listing.js';

const noTranscript = warning(
  'source-missing',
  "Copilot CLI's transcript is missing or too large to keep, so the facts on hooks and compaction are null.",
);

export function read(evidence: Evidence): Reading {
  const [first] = evidence.main;
  const skills = first ? skillsIn(first) : [];
  const events = eventsIn(evidence.ended.stdout);
  const ofMain = events.filter(({ isOfChild }) => !isOfChild);
  const transcript = transcriptOf(evidence);
  const hooks = transcript && readHooks(transcript, lookUpHooks(evidence));
  const reply = dataOf(ofMain, 'assistant.message').at(-1)?.content;
  return {
    skills,
    reply: textAt(reply) ?? null,
    hooks,
    promptsBlocked: dataOf(ofMain, 'session.warning').filter(isBlockedPrompt).length,
    compactions: transcript && countCompactions(transcript),
    warnings: distinctWarnings([
      ...findWarnings(evidence, skills),
      ...findFailedHooks(transcript ?? []),
      ...(first && !transcript ? [noTranscript] : []),
    ]),
    error: findError(evidence, ofMain),
    logLines: [],
    placeholderTools: [],
    indirectTools: (evidence.row.tools ?? []).filter((name) => /[*:]/.test(name)),
    printed: ofMain.flatMap(toMessage),
    judgeCalls: (calls) => judgeCalls(calls, events, transcript ?? []),
    tellsDenials: true,
    hasCodes: false,
    inventory: {
      names: unique([...(skills ?? []), ...skillsLoadedIn(events)].map(({ name }) => String(name))),
      dormant: [],
      plugins: {},
    },
  };
}

const isBlockedPrompt = ({ warningType }: JsonObject): boolean => warningType === 'policy_blocked';

const countCompactions = (transcript: SessionEvent[]): number =>
  transcript.filter(({ type, data, isOfChild }) => type === 'session.compaction_complete' && data.success && !isOfChild)
    .length;

/** The call or the result in one of Copilot's events. */
function toMessage({ type, data }: SessionEvent): Message[] {
  const id = String(data.toolCallId);
  if (type === 'tool.execution_start')
    return [
      { role: 'assistant', parts: [{ kind: 'call', id, name: String(data.toolName), input: mapAt(data.arguments) }] },
    ];
  if (type !== 'tool.execution_complete') return [];
  const text = String(mapAt(data.result).content ?? mapAt(data.error).message ?? '');
  return [{ role: 'user', parts: [{ kind: 'result', id, texts: [text], isError: data.success !== true }] }];
}

function findError({ ended, version, exchanges }: Evidence, events: SessionEvent[]): SessionError | undefined {
  const label = `Copilot CLI ${version}`;
  const flag = /^error: (?:unexpected argument|unknown option) '(--?\w[^'=]*)/m.exec(ended.stderr)?.[1];
  if (flag) return rejectedFlag(label, flag);
  const last = events.findLast(({ type }) => type === 'session.error' || type === 'assistant.message');
  if (last?.type === 'session.error') {
    if (exchanges.length > 0) return apiError(last.data.message);
    return { code: 'crashed', message: `${label} sent no request: ${clip(String(last.data.message), 400)}` };
  }
  // Copilot exits 1 after a hook has stopped its prompt.
  const isBlocked = dataOf(events, 'session.warning').some(isBlockedPrompt);
  if (ended.exitCode !== 0 && !(ended.exitCode === 1 && isBlocked)) return crashError(label, ended);
  return sessionIds(ended.stdout).length > 0 ? undefined : crashError(label, ended, 'gave no result');
}
