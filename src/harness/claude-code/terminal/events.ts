import type { Evidence } from '../../../facts/session.js';
import { decodeMessage } from '../../../protocol/anthropic-messages/decode.js';
import { isMap, type JsonObject, mapsIn } from '../../../support/json.js';
import { findWithoutVerdict } from '../read/auto-mode.js';
import { type Events, readEvents } from '../read/events.js';
import { readServers } from './servers.js';
import { entriesIn, isTranscript, textOf } from './transcript.js';

/** A terminal session prints no events, so this builds the same shape from its transcript and log. */
export function readTerminalEvents({ row, root, files, log }: Evidence): Events {
  const transcripts = Object.entries(files).flatMap(([file, text]) =>
    isTranscript(file, row, root) ? (text ?? '') : [],
  );
  const [startup = ''] = (log ?? '').split(/\[API REQUEST\] \S+ source=repl_main_thread/, 1);
  // Entries that are older than the log come from a session that this one continues.
  const entries = entriesIn(transcripts, Date.parse(/^\d{4}-\S+Z/.exec(startup)?.[0] ?? '') || 0);
  const servers = readServers(startup);
  const init = {
    type: 'system',
    subtype: 'init',
    mcp_servers: Object.entries(servers).map(([name, status]) => ({ name, status })),
  };
  const results = entries.flatMap(resultOf);
  const outputs = entries.map((entry) => ({ local_command_source: textOf(entry) }));
  const answers = entries.filter(({ type }) => type === 'assistant').map(textOf);
  const reply = answers.findLast(Boolean) ?? results.at(-1)?.result;
  return {
    ...readEvents('', false),
    init,
    servers,
    reply: typeof reply === 'string' ? reply : null,
    messages: entries.flatMap(({ message }) => (isMap(message) ? decodeMessage(message) : [])),
    callNotes: new Map(entries.flatMap(callNotesOf)),
    unjudgedCalls: findWithoutVerdict(log ?? '', entries),
    compactions: entries.length === 0 ? null : entries.filter(({ subtype }) => subtype === 'compact_boundary').length,
    all: [init, ...results, ...outputs],
    results,
  };
}

/** What the transcript notes beside a call's result, under the names that print mode has for it. */
function callNotesOf({ message, permissionDecision, toolDenialKind = null }: JsonObject): [string, JsonObject][] {
  if (!isMap(message) || !isMap(permissionDecision)) return [];
  const { reasonType, ...decision } = permissionDecision;
  const permission_decision = { ...decision, ...(reasonType !== undefined && { reason_type: reasonType }) };
  return mapsIn(message.content).flatMap(({ tool_use_id: id }): [string, JsonObject][] =>
    typeof id === 'string' ? [[id, { permission_decision, non_execution_kind: toolDenialKind }]] : [],
  );
}

/** Makes a result event from an API error, or from a notice that takes the place of an answer. */
function resultOf(entry: JsonObject): JsonObject[] {
  const isError = entry.isApiErrorMessage === true;
  if (!isError && entry.subtype !== 'informational') return [];
  return [{ type: 'result', subtype: 'success', is_error: isError, result: textOf(entry) }];
}
