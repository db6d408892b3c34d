import type { SessionError, Warning, WarningCode } from '../core/codes.js';
import type { Recording } from '../core/recording.js';
import { earlierRows, type Row } from '../core/row.js';
import { callsIn, scriptsOf } from '../core/script.js';
import type { CallOutcome } from '../facts/session.js';
import type { Harness } from '../harness/harness.js';
import { type ReadSession, readChildThread, readMainThread, readRecording } from './read.js';
import { findSessionWarnings } from './session-warnings.js';

interface ReadEarlier {
  /** The error of the first session that failed or didn't continue. That may be the last session. */
  error?: SessionError;
  warnings: Warning[];
  /** Each call's outcome, by the name of its fact without `earlier.`. */
  outcomes: Record<string, CallOutcome | undefined>;
}

/**
 * The warnings that are kept of an earlier session. The others rest on files, which are recorded only as the last
 * session left them.
 */
const keptCodes: WarningCode[] = [
  'settings-dropped',
  'setting-skipped',
  'rule-ineffective',
  'hook-failed',
  'command-failed',
  'harness-warning',
];

/** Reads what became of the sessions before a row's last one. */
export function readEarlier(harness: Harness, row: Row, recording: Recording, last: ReadSession): ReadEarlier {
  const recorded = recording.earlier ?? [];
  const sessions = earlierRows(row).flatMap((own, index) => {
    const session = recorded[index];
    const earlier = index > 0 ? recorded.slice(0, index) : undefined;
    return session ? readRecording(harness, own, { ...recording, ...session, earlier }) : [];
  });
  const errors = [...sessions, last].map((session, index) => {
    const error = session === last ? last.error : failureOf(session);
    const before = sessions[index - 1];
    if (error) return session === last ? error : fromSession(error, index);
    return before && !continues(harness, session, before) ? notContinued(session === last, index) : undefined;
  });
  const said = new Set(last.reading.warnings.map(({ message }) => message));
  const warnings = sessions.flatMap(({ evidence, reading }, index) =>
    [
      ...reading.warnings.filter(({ code, message }) => keptCodes.includes(code) && !said.has(message)),
      ...findSessionWarnings(evidence, reading).filter(({ code }) => code !== 'source-missing'),
    ].map((warning) => fromSession(warning, index)),
  );
  return { error: errors.find(Boolean), warnings, outcomes: Object.fromEntries(sessions.flatMap(outcomesOf)) };
}

const fromSession = <T extends { message: string }>(item: T, index: number): T => ({
  ...item,
  message: `Earlier session ${index + 1}: ${item.message}`,
});

/** A session of commands alone, such as `/compact`, need not make a main request. */
function failureOf({ error, evidence }: ReadSession): SessionError | undefined {
  const isCommands = evidence.row.prompt.every((prompt) => prompt.startsWith('/'));
  return isCommands && error?.code === 'no-main-request' ? undefined : error;
}

/** A session keeps the id of the one that it continues. A fork has a new id, and opens with the model's old turns. */
function continues({ drivers }: Harness, { evidence }: ReadSession, before: ReadSession): boolean {
  const idsOf = (stdout: string) => drivers.continuation?.sessionIds(stdout) ?? [];
  const [id] = idsOf(evidence.ended.stdout);
  if (id !== undefined && id === idsOf(before.evidence.ended.stdout).at(-1)) return true;
  return evidence.main[0]?.messages.some(({ role }) => role === 'assistant') ?? false;
}

const notContinued = (isLast: boolean, index: number): SessionError => ({
  code: 'not-continued',
  message: `${isLast ? 'The last session' : `Earlier session ${index + 1}`} started anew, and did not continue earlier session ${index}. A flag, setting or variable may have kept that one from being saved or found.`,
});

function outcomesOf(session: ReadSession, index: number): [string, CallOutcome | undefined][] {
  const { row } = session.evidence;
  const threads = [
    readMainThread(session),
    ...Object.keys(row.children).map((marker) => readChildThread(session, marker)),
  ];
  return Object.entries(scriptsOf(row, `${index + 1}.`)).flatMap(([prefix, script], thread) =>
    callsIn(script).map(({ name, place }): [string, CallOutcome | undefined] => [
      `${prefix}step.${name}`,
      threads[thread]?.calls.findLast((call) => call.place === place)?.outcome,
    ]),
  );
}
