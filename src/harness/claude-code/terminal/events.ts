import type { Evidence } from '../../../facts/session.js';
import { decodeMessage } from '../../../protocol/anthropic-messages/decode.js';
import { isMap } from '../../../support/json.js';
import { type Events, readEvents } from '../events.js';
import { readServers } from './servers.js';
import { entriesIn, isTranscript, textOf } from './transcript.js';

/** A terminal session prints no events. This has what its transcript and log tell of the same things. */
export function readTerminalEvents({ row, root, files, log }: Evidence): Events {
  const transcripts = Object.entries(files).flatMap(([file, text]) =>
    isTranscript(file, row, root) ? (text ?? '') : [],
  );
  const whole = (log ?? '').split(/\[API REQUEST\] \S+ source=repl_main_thread/);
  const startedAt = Date.parse(/^\d{4}-\S+Z/.exec(log ?? '')?.[0] ?? '') || 0;
  const entries = entriesIn(transcripts, startedAt);
  const answers = entries.filter(({ type }) => type === 'assistant');
  const notices = entries.filter(({ subtype }) => subtype === 'informational').map(textOf);
  return {
    ...readEvents('', false),
    servers: readServers(whole[0] ?? ''),
    reply: answers.map(textOf).findLast(Boolean) ?? notices.at(-1) ?? null,
    messages: entries.flatMap(({ message }) => (isMap(message) ? decodeMessage(message) : [])),
    compactions: entries.length === 0 ? null : entries.filter(({ subtype }) => subtype === 'compact_boundary').length,
    all: entries,
    results: [
      ...answers.flatMap((entry) =>
        entry.isApiErrorMessage ? { type: 'result', subtype: 'success', is_error: true, result: textOf(entry) } : [],
      ),
      ...notices.map((result) => ({ type: 'result', subtype: 'success', result })),
    ],
  };
}
