import fs from 'node:fs';
import path from 'node:path';
import type { Attempt, EarlierSession, Exchange, Recording } from '../core/recording.js';
import { attempt } from '../support/errors.js';
import { parseLines, parseMap } from '../support/json.js';
import { shellLine, shellQuote } from '../support/text.js';
import type { EvidenceFiles } from './evidence.js';

/** Raise this when facts come to need something that older recordings lack. Those are then not read. */
const recordingFormat = 1;

const earlierPrefix = (prefix: string, index: number): string => `${prefix}earlier-${index + 1}-`;

const attemptPrefix = (guard: number, index: number, { purpose }: Attempt): string =>
  `guard-${guard + 1}-${index + 1}-${purpose}-`;

/**
 * Turns a recording into files. What a person would want to read gets a file of its own, and the rest goes into
 * recording.json.
 */
export function toRecordingFiles(recording: Recording, digest: string, prefix = ''): EvidenceFiles {
  const { sweep, earlier, guards } = recording;
  const rest = {
    ...withoutTexts(recording),
    earlier: earlier?.map(withoutTexts),
    sweep: sweep && { names: sweep.names },
    guards: guards?.map(({ attempts, ...guard }) => ({
      ...guard,
      attempts: attempts.map(({ recording: _own, ...attempt }) => attempt),
    })),
  };
  return Object.assign(
    {
      [`${prefix}command.txt`]: describeCommands(recording),
      [`${prefix}recording.json`]: `${JSON.stringify({ format: recordingFormat, digest, ...rest })}\n`,
    },
    sessionFiles(recording, prefix),
    ...(earlier ?? []).map((session, index) => sessionFiles(session, earlierPrefix(prefix, index))),
    sweep && toRecordingFiles(sweep.recording, digest, 'sweep-'),
    ...(guards ?? []).flatMap(({ attempts }, guard) =>
      attempts.map((attempt, index) =>
        toRecordingFiles(attempt.recording, digest, attemptPrefix(guard, index, attempt)),
      ),
    ),
  );
}

function describeCommands({ earlier = [], launch }: Recording): string {
  const launches = [...earlier.map((session) => session.launch), launch];
  const commands = launches.flatMap(({ command, laterCommands = [] }) => [command, ...laterCommands]);
  return [['cd', launch.cwd], ...commands].map((words) => `${shellLine(words)}\n`).join('');
}

/** Drops what `sessionFiles` holds. The count in `requests` shows later whether requests.jsonl is whole. */
const withoutTexts = ({ ended, log, exchanges, ...rest }: EarlierSession) => ({
  requests: exchanges.length,
  ...rest,
  ended: { ...ended, stdout: undefined, stderr: undefined },
  log: log && '',
});

function sessionFiles({ launch, ended, log, exchanges }: EarlierSession, prefix: string): EvidenceFiles {
  const files = {
    'env.txt': Object.entries(launch.env)
      .map(([name, value]) => `${name}=${shellQuote(value)}\n`)
      .join(''),
    'stdin.txt': launch.input,
    'events.jsonl': ended.stdout,
    'stderr.txt': ended.stderr,
    ...(ended.screen !== undefined && { 'screen.txt': `${ended.screen}\n` }),
    'debug.log': log ?? '',
    'requests.jsonl': exchanges.map((exchange) => `${JSON.stringify(exchange)}\n`).join(''),
  };
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [prefix + name, text]));
}

/** Reads the recording in an evidence folder. Returns `undefined` unless it is whole and was made for this digest. */
export function readRecordingFiles(folder: string, digest: string): Recording | undefined {
  return attempt(() => fromFiles(folder, digest, ''));
}

function fromFiles(folder: string, digest: string, prefix: string): Recording {
  const text = fs.readFileSync(path.join(folder, `${prefix}recording.json`), 'utf8');
  const { format, digest: recorded, ...stored } = parseMap(text) ?? {};
  if (format !== recordingFormat || recorded !== digest)
    throw new Error('This is not the recording that was asked for.');
  const { earlier, sweep, guards, ...rest } = stored as unknown as Recording;
  return {
    ...withTexts(rest, folder, prefix),
    ...(earlier && {
      earlier: earlier.map((session, index) => withTexts(session, folder, earlierPrefix(prefix, index))),
    }),
    sweep: sweep && { names: sweep.names, recording: fromFiles(folder, digest, 'sweep-') },
    ...(guards && {
      guards: guards.map(({ attempts, ...rest }, guard) => ({
        ...rest,
        attempts: attempts.map((attempt, index) => ({
          ...attempt,
          recording: fromFiles(folder, digest, attemptPrefix(guard, index, attempt)),
        })),
      })),
    }),
  };
}

function withTexts<T extends EarlierSession>(stored: T & { requests?: number }, folder: string, prefix: string) {
  const read = (name: string) => fs.readFileSync(path.join(folder, prefix + name), 'utf8');
  const { requests, ended, log, ...rest } = stored;
  const exchanges = parseLines(read('requests.jsonl')) as unknown as Exchange[];
  if (requests !== exchanges.length) throw new Error('Some requests are missing.');
  return {
    ...rest,
    ended: { ...ended, stdout: read('events.jsonl'), stderr: read('stderr.txt') },
    log: log === null ? null : read('debug.log'),
    exchanges,
  };
}
