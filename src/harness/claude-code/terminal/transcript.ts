import path from 'node:path';
import type { Row } from '../../../core/row.js';
import { decodeMessage } from '../../../protocol/anthropic-messages/decode.js';
import { textsOf } from '../../../protocol/request.js';
import { isInside, listFolder } from '../../../support/files.js';
import { isMap, type JsonObject, mapsIn, parseLines } from '../../../support/json.js';
import { configFolder } from '../config/settings-files.js';

const transcriptFolder = (row: Row, root: string): string => path.join(configFolder(row, root), 'projects');

/** The transcripts of main threads. `/clear` starts a new one. */
export function transcriptFiles(row: Row, root: string): string[] {
  const within = (folder: string) => listFolder(folder).map((name) => path.join(folder, name));
  return within(transcriptFolder(row, root))
    .flatMap(within)
    .filter((file) => isTranscript(file, row, root));
}

export const isTranscript = (file: string, row: Row, root: string): boolean =>
  file.endsWith('.jsonl') && isInside(root, file) && path.dirname(path.dirname(file)) === transcriptFolder(row, root);

/** The messages and notices in these transcripts from a time on, sorted: they aren't always written in order. */
export const entriesIn = (transcripts: string[], since: number): JsonObject[] =>
  transcripts
    .flatMap((text) => parseLines(text))
    .filter((entry) => /^(user|assistant|system)$/.test(String(entry.type)) && timeOf(entry) >= since)
    .sort((a, b) => timeOf(a) - timeOf(b));

const timeOf = ({ timestamp }: JsonObject): number => Date.parse(String(timestamp)) || 0;

export const textOf = ({ message, content = '' }: JsonObject): string =>
  isMap(message) ? textsOf(decodeMessage(message)).join('\n') : String(content);

/** Whether these entries have an ending, with no call or agent's report after it. */
export const isOver = (entries: JsonObject[]): boolean =>
  entries.findLastIndex(isEnding) > entries.findLastIndex(needsAnswer);

const needsAnswer = (entry: JsonObject): boolean =>
  isMap(entry.message) &&
  (mapsIn(entry.message.content).some(({ type }) => type === 'tool_use') ||
    (entry.type === 'user' && textOf(entry).includes('<task-notification>')));

const isEnding = (entry: JsonObject): boolean =>
  entry.type === 'assistant' ||
  /^(turn_duration|stop_hook_summary|informational)$/.test(String(entry.subtype)) ||
  /^(<(local-command|bash)-std(out|err)>|\[Request interrupted by user|Unknown (skill|command))/.test(textOf(entry));
