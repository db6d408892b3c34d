import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import type { Ended } from '../core/recording.js';
import { messageOf } from '../support/errors.js';
import { formatSize } from '../support/size.js';
import { clip } from '../support/text.js';
import { signalGroup } from './orphans.js';

/** The maximum number of bytes to read from one output stream or log. */
export const outputLimit = 16_000_000;
const killDelayMs = 500;

export interface SpawnOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  seconds: number;
  signal?: AbortSignal;
  /** These texts are written to stdin in order. Stdin is closed after the last one. */
  input?: string[];
  /** Called for each line of stdout. Return true to send the next `input`. */
  isReady?: (line: string) => boolean;
  /** Polled while the process runs. Return a reason to stop it. */
  watch?: () => string | undefined;
}

/** Runs a command as the leader of a new process group. The caller must kill any processes that it leaves running. */
export async function spawn(command: string[], options: SpawnOptions, onStart: (pid: number) => void): Promise<Ended> {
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
  onStart(pid);

  let cutShort: string | undefined;
  const timers: NodeJS.Timeout[] = [];
  const stop = (reason: string | undefined) => {
    if (reason === undefined || cutShort !== undefined) return;
    cutShort = reason;
    signalGroup(pid, 'SIGTERM');
    timers.push(setTimeout(() => signalGroup(pid, 'SIGKILL'), killDelayMs));
  };
  const interrupt = () => stop('was interrupted');
  signal?.addEventListener('abort', interrupt);
  const timeout = `timed out after ${seconds} s`;
  timers.push(setTimeout(() => stop(timeout), seconds * 1000));
  if (options.watch) timers.push(setInterval(() => stop(options.watch?.()), 100));

  const stdout = collectOutput(child.stdout, 'stdout', stop);
  const stderr = collectOutput(child.stderr, 'stderr', stop);
  writeInput(child, options);

  const [exitCode, killedBy] = (await once(child, 'exit')) as [number | null, string | null];
  signal?.removeEventListener('abort', interrupt);
  for (const timer of timers) clearTimeout(timer);
  await waitForPipes(child);
  signal?.throwIfAborted();
  return {
    exitCode,
    stdout: stdout(),
    stderr: stderr(),
    cutShort: cutShort ?? (killedBy ? `was killed by ${killedBy}` : undefined),
    ...(cutShort === timeout && { timedOut: true }),
  };
}

/** Describes how a process failed, with the end of its stderr, such as "exited 1: no such file". */
export function describeEnd({ cutShort, exitCode, stderr }: Ended): string {
  const lines = stderr
    .slice(-8000)
    .trim()
    .split('\n')
    .map((line) => line.trim());
  // When Node crashes, it prints the error message first, then the stack and its own version.
  const crashMessage = lines.at(-1)?.startsWith('Node.js v') && lines.find((line) => /^\w*Error\b.*: /.test(line));
  const detail = clip(crashMessage || lines.slice(-3).join(' '), 400).replace(/\.$/, '');
  return `${cutShort ?? `exited ${exitCode}`}${detail && `: ${detail}`}`;
}

function collectOutput(stream: Readable, name: string, stop: (reason: string) => void): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes <= outputLimit) chunks.push(chunk);
    else stop(`wrote more than ${formatSize(outputLimit)} to ${name} and was stopped`);
  });
  return () => Buffer.concat(chunks).toString();
}

function writeInput(
  child: { stdin: NodeJS.WritableStream; stdout: Readable },
  { input = [], isReady }: SpawnOptions,
): void {
  const pending = [...input];
  const next = () => {
    const text = pending.shift() ?? '';
    if (pending.length === 0) child.stdin.end(text);
    else child.stdin.write(text);
  };
  child.stdin.on('error', () => {});
  next();
  if (pending.length === 0) return;
  let partialLine = '';
  child.stdout.on('data', (chunk: Buffer) => {
    if (pending.length === 0) return;
    const lines = (partialLine + chunk.toString()).split('\n');
    partialLine = (lines.pop() ?? '').slice(0, outputLimit);
    for (const line of lines) if (pending.length > 0 && isReady?.(line)) next();
  });
}

// A leftover child process can hold the pipes open forever, so this waits only briefly for them to close.
function waitForPipes(child: PromiseLike<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => setImmediate(resolve), 200);
    child.then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
