import fs from 'node:fs';
import path from 'node:path';
import type { Exchange, Recording } from '../core/recording.js';
import { parseLines, parseMap } from '../support/json.js';
import { shellQuote } from '../support/text.js';
import type { EvidenceFiles } from './evidence.js';

/** Raised when a recording lacks something that facts now need. An older one is then not read. */
const recordingFormat = 1;

/** A recording as files: what a person would want to read stands in a file of its own, and the rest in recording.json. */
export function toFiles(recording: Recording, digest: string, prefix = ''): EvidenceFiles {
  const { ended, log, exchanges, sweep, launch } = recording;
  const rest = {
    ...recording,
    ended: { ...ended, stdout: undefined, stderr: undefined },
    log: log && '',
    exchanges: undefined,
    sweep: sweep && { names: sweep.names },
  };
  const files = {
    'command.txt': `cd ${shellQuote(launch.cwd)}\n${launch.command.map(shellQuote).join(' ')}\n`,
    'env.txt': Object.entries(launch.env)
      .map(([name, value]) => `${name}=${shellQuote(value)}\n`)
      .join(''),
    'stdin.txt': launch.input,
    'events.jsonl': ended.stdout,
    'stderr.txt': ended.stderr,
    ...(ended.screen !== undefined && { 'screen.txt': `${ended.screen}\n` }),
    'debug.log': log ?? '',
    'requests.jsonl': exchanges.map((exchange) => `${JSON.stringify(exchange)}\n`).join(''),
    'recording.json': `${JSON.stringify({ format: recordingFormat, digest, requests: exchanges.length, ...rest })}\n`,
  };
  return {
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [prefix + name, text])),
    ...(sweep && toFiles(sweep.recording, digest, 'sweep-')),
  };
}

/** The recording in an evidence folder, if it is whole and was made for a row with this digest. */
export function readRecordingFiles(folder: string, digest: string): Recording | undefined {
  try {
    return fromFiles(folder, digest, '');
  } catch {
    return undefined;
  }
}

function fromFiles(folder: string, digest: string, prefix: string): Recording {
  const read = (name: string) => fs.readFileSync(path.join(folder, prefix + name), 'utf8');
  const { format, digest: recorded, requests, ...stored } = parseMap(read('recording.json')) ?? {};
  const exchanges = parseLines(read('requests.jsonl')) as unknown as Exchange[];
  if (format !== recordingFormat || recorded !== digest || requests !== exchanges.length)
    throw new Error('This is not the recording that was asked for.');
  const rest = stored as unknown as Recording;
  return {
    ...rest,
    ended: { ...rest.ended, stdout: read('events.jsonl'), stderr: read('stderr.txt') },
    log: rest.log === null ? null : read('debug.log'),
    exchanges,
    sweep: rest.sweep && { names: rest.sweep.names, recording: fromFiles(folder, digest, 'sweep-') },
  };
}
