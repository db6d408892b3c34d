import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { messageOf } from '../support/errors.js';
import { formatSize } from '../support/size.js';
import { clip } from '../support/text.js';
import { signalGroup } from './orphans.js';

/** The most that is taken from one output stream or log. */
export const outputLimit = 16_000_000;
const graceMs = 500;

export interface SpawnOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  seconds: number;
  signal?: AbortSignal;
  /** Written to stdin, which is closed after the last. */
  input?: string[];
  /** Whether a line of stdout means that the next `input` is due. */
  isReady?: (line: string) => boolean;
  /** Asked now and then; a sentence stops the process. */
  watch?: () => string | undefined;
}

export interface Ended {
  exitCode: number | null;
  stdout: string;
  stderr: string;
  /** Why it has no ordinary end: "timed out after 5 s". */
  cutShort?: string;
}

/** Runs a command as the leader of a new process group. The caller ends what the leader leaves behind. */
export async function spawn(command: string[], options: SpawnOptions, started: (pid: number) => void): Promise<Ended> {
  const { cwd, env, seconds, signal } = options;
  signal?.throwIfAborted();
  const [file = '', ...args] = command;
  const child = execa(file, args, { cwd, env, extendEnv: false, detached: true, buffer: false, reject: false });
  const { pid } = child;
  if (pid === undefined) {
    const failure = await child;
    return {
      exitCode: null,
      stdout: '',
      stderr: '',
      cutShort: `did not start (${failure.originalMessage ?? messageOf(failure)})`,
    };
  }
  started(pid);

  let cutShort: string | undefined;
  const timers: NodeJS.Timeout[] = [];
  const stop = (reason: string | undefined) => {
    if (reason === undefined || cutShort !== undefined) return;
    cutShort = reason;
    signalGroup(pid, 'SIGTERM');
    timers.push(setTimeout(() => signalGroup(pid, 'SIGKILL'), graceMs));
  };
  const interrupt = () => stop('was interrupted');
  signal?.addEventListener('abort', interrupt);
  timers.push(setTimeout(() => stop(`timed out after ${seconds} s`), seconds * 1000));
  if (options.watch) timers.push(setInterval(() => stop(options.watch?.()), 100));

  const stdout = collect(child.stdout, 'stdout', stop);
  const stderr = collect(child.stderr, 'stderr', stop);
  feed(child, options);

  const [exitCode, killedBy] = (await once(child, 'exit')) as [number | null, string | null];
  signal?.removeEventListener('abort', interrupt);
  for (const timer of timers) clearTimeout(timer);
  await drained(child);
  signal?.throwIfAborted();
  return {
    exitCode,
    stdout: stdout(),
    stderr: stderr(),
    cutShort: cutShort ?? (killedBy ? `was killed by ${killedBy}` : undefined),
  };
}

/** How a process failed, with the end of what it printed: "exited 1: no such file". */
export function describeEnd({ cutShort, exitCode, stderr }: Ended): string {
  const lines = stderr
    .slice(-8000)
    .trim()
    .split('\n')
    .map((line) => line.trim());
  // A crash of Node ends with its stack and version, and the cause stands above them.
  const thrown = lines.at(-1)?.startsWith('Node.js v') && lines.find((line) => /^\w*Error\b.*: /.test(line));
  const said = clip(thrown || lines.slice(-3).join(' '), 400).replace(/\.$/, '');
  return `${cutShort ?? `exited ${exitCode}`}${said && `: ${said}`}`;
}

function collect(stream: Readable, name: string, stop: (reason: string) => void): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes <= outputLimit) chunks.push(chunk);
    else stop(`wrote more than ${formatSize(outputLimit)} to ${name} and was stopped`);
  });
  return () => Buffer.concat(chunks).toString();
}

function feed(child: { stdin: NodeJS.WritableStream; stdout: Readable }, { input = [], isReady }: SpawnOptions): void {
  const pending = [...input];
  const next = () => {
    const text = pending.shift() ?? '';
    if (pending.length === 0) child.stdin.end(text);
    else child.stdin.write(text);
  };
  child.stdin.on('error', () => {});
  next();
  if (pending.length === 0) return;
  let rest = '';
  child.stdout.on('data', (chunk: Buffer) => {
    if (pending.length === 0) return;
    const lines = (rest + chunk.toString()).split('\n');
    rest = (lines.pop() ?? '').slice(0, outputLimit);
    for (const line of lines) if (pending.length > 0 && isReady?.(line)) next();
  });
}

// A process left behind may hold the pipes open for ever, so the wait for their end is short.
function drained(child: PromiseLike<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => setImmediate(resolve), 200);
    child.then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
