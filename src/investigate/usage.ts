import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import type { Harness } from '../harness/harness.js';
import { codeOf, messageOf, UsageError } from '../support/errors.js';
import { listFolder, statOf } from '../support/files.js';
import { parseMap } from '../support/json.js';

export interface ToolUsage {
  name: string;
  kind: 'tool' | 'skill';
  attempted: number;
  succeeded: number;
  /** When the tool was last attempted, and when it last succeeded. */
  last: string | null;
  lastSucceeded: string | null;
}

interface Usage {
  folder: string;
  files: number;
  /** Lines that seem to hold a call or result and are not JSON. */
  tornLines: number;
  /** Sentences about files that could not be read. */
  problems: string[];
  /** The most attempted tool comes first. */
  tools: ToolUsage[];
}

interface TranscriptCall {
  tool: string;
  skill?: string;
  time?: string;
  ok: boolean;
}

/** Counts the calls in the transcripts under a folder, a line at a time. It writes nothing. */
export async function countUsage(folder: string, harnesses: Harness[], signal?: AbortSignal): Promise<Usage> {
  const stats = statOf(folder);
  if (!stats) throw new UsageError(`There are no transcripts to read: ${folder} does not exist.`);
  const usage: Usage = { folder, files: 0, tornLines: 0, problems: [], tools: [] };
  const calls = new Map<string, TranscriptCall>();
  for (const file of stats.isDirectory() ? findTranscripts(folder, usage.problems) : [folder]) {
    signal?.throwIfAborted();
    try {
      usage.tornLines += await readTranscript(file, harnesses, calls);
      usage.files++;
    } catch (error) {
      usage.problems.push(`${file} could not be read: ${messageOf(error)}.`);
    }
  }
  return { ...usage, tools: tally(calls.values()) };
}

/** Follows links, and visits each folder and file once however many paths lead to it. */
function* findTranscripts(entry: string, problems: string[], seen = new Set<string>()): Generator<string> {
  try {
    const stats = statOf(entry);
    if (!stats || !(stats.isDirectory() || (stats.isFile() && entry.endsWith('.jsonl')))) return;
    const real = fs.realpathSync.native(entry);
    if (seen.has(real)) return;
    seen.add(real);
    if (stats.isFile()) yield entry;
    else for (const name of listFolder(entry)) yield* findTranscripts(path.join(entry, name), problems, seen);
  } catch (error) {
    // Links that lead only to each other hide nothing.
    if (codeOf(error) !== 'ELOOP') problems.push(`${entry} could not be read: ${messageOf(error)}.`);
  }
}

async function readTranscript(file: string, harnesses: Harness[], calls: Map<string, TranscriptCall>): Promise<number> {
  const awaited = new Map<string, TranscriptCall[]>();
  let torn = 0;
  for await (const text of readline.createInterface({
    input: fs.createReadStream(file),
    crlfDelay: Number.POSITIVE_INFINITY,
  })) {
    const readers = harnesses.filter(({ transcripts }) => transcripts.hint.test(text));
    if (readers.length === 0) continue;
    const line = parseMap(text.replace(/^\uFEFF/, ''));
    if (!line) torn++;
    const ofLine = new Map<string, TranscriptCall[]>();
    for (const event of readers.flatMap(({ transcripts }) => transcripts.read(line ?? {}))) {
      if (event.kind === 'result') {
        for (const call of awaited.get(event.id) ?? []) call.ok ||= event.ok;
        continue;
      }
      // A fork copies its parent's calls, ids and all. Some providers only number their calls, so a short id needs the time too.
      const key = `${event.id} ${event.tool} ${event.id.length >= 16 ? '' : event.time}`;
      const call = calls.get(key) ?? { tool: event.tool, skill: event.skill, time: event.time, ok: false };
      calls.set(key, call);
      // One line may give several calls under one id, as for a script that uses several tools.
      ofLine.set(event.id, [...(ofLine.get(event.id) ?? []), call]);
      awaited.set(event.id, ofLine.get(event.id) ?? []);
    }
  }
  return torn;
}

export const unused = (name: string, kind: ToolUsage['kind'] = 'tool'): ToolUsage => ({
  name,
  kind,
  attempted: 0,
  succeeded: 0,
  last: null,
  lastSucceeded: null,
});

function tally(calls: Iterable<TranscriptCall>): ToolUsage[] {
  const tools = new Map<string, ToolUsage>();
  const later = (known: string | null, time?: string) => (time !== undefined && time > (known ?? '') ? time : known);
  for (const { tool, skill, time, ok } of calls) {
    for (const blank of [unused(tool), ...(skill ? [unused(skill, 'skill')] : [])]) {
      const key = `${blank.kind} ${blank.name}`;
      const entry = tools.get(key) ?? blank;
      tools.set(key, entry);
      entry.attempted++;
      entry.last = later(entry.last, time);
      if (!ok) continue;
      entry.succeeded++;
      entry.lastSucceeded = later(entry.lastSucceeded, time);
    }
  }
  return [...tools.values()].sort((a, b) => b.attempted - a.attempted || a.name.localeCompare(b.name));
}
