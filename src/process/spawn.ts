import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { execa } from 'execa';
import type { Ended } from '../core/recording.js';
import { messageOf } from '../support/errors.js';
import { formatSize } from '../support/size.js';
import { clip } from '../support/text.js';
import { type Limits, supervise } from './supervise.js';

/** The maximum number of bytes to read from one output stream or log. */
export const outputLimit = 16_000_000;

/** A text for stdin, which is closed after the last one. */
export interface StdinText {
  text?: string;
  isLast?: boolean;
}

export interface Dialogue {
  opening: StdinText;
  /** Called for each line of stdout while stdin is open. */
  answer?(line: string): StdinText | undefined;
}

export interface SpawnOptions extends Limits {
  cwd: string;
  env: Record<string, string | undefined>;
  dialogue?: Dialogue;
}

/** Runs a command as the leader of a new process group. The caller must kill any processes that it leaves running. */
export async function spawn(command: string[], options: SpawnOptions, onStart: (pid: number) => void): Promise<Ended> {
  const { cwd, env, signal } = options;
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

  const { stop, finish } = supervise(pid, options);
  const stdout = collectOutput(child.stdout, 'stdout', stop);
  const stderr = collectOutput(child.stderr, 'stderr', stop);
  converse(child, options.dialogue);

  const [exitCode, killedBy] = (await once(child, 'exit')) as [number | null, string | null];
  const end = finish(killedBy);
  await waitForPipes(child);
  signal?.throwIfAborted();
  return { exitCode, stdout: stdout(), stderr: stderr(), ...end };
}

/** Describes how a process failed, with the end of its stderr, such as "exited 1: no such file". */
export function describeEnd({ cutShort, exitCode, stderr, screen }: Ended): string {
  if (screen !== undefined) return `${cutShort ?? `exited ${exitCode}`}${quoteScreen(screen)}`;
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

/** Quotes the end of a screen on one line, without its rules and frames. */
function quoteScreen(screen: string): string {
  const text = screen.replace(/[\s\u2500-\u259f]+/g, ' ').trim();
  return text && `. Its screen showed: "${text.length > 600 ? `…${text.slice(-600)}` : text}"`;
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

function converse({ stdin, stdout }: { stdin: Writable; stdout: Readable }, dialogue?: Dialogue): void {
  const send = ({ text = '', isLast }: StdinText) => (isLast ? stdin.end(text) : stdin.write(text));
  stdin.on('error', () => {});
  send(dialogue?.opening ?? { isLast: true });
  const decoder = new StringDecoder();
  let partialLine = '';
  stdout.on('data', (chunk: Buffer) => {
    if (stdin.writableEnded) return;
    const lines = (partialLine + decoder.write(chunk)).split('\n');
    partialLine = (lines.pop() ?? '').slice(0, outputLimit);
    for (const line of lines) {
      const answer = stdin.writableEnded ? undefined : dialogue?.answer?.(line);
      if (answer) send(answer);
    }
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
