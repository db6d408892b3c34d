import os from 'node:os';
import type { Terminal } from '@xterm/headless';
import type { Ended } from '../core/recording.js';
import { messageOf, RunError } from '../support/errors.js';
import type { SpawnOptions } from './spawn.js';
import { supervise } from './supervise.js';

const size = { cols: 120, rows: 50 };
const pollMs = 25;

export interface Screen {
  lines: string[];
  title: string;
}

/**
 * Keys to press, or a reason to give up. The recording keeps the screen as it was before the first keys with
 * `isLeaving`.
 */
export type Move = { keys: string; isLeaving?: boolean } | { stop: string };

export interface TerminalOptions extends SpawnOptions {
  /** Polled while the process runs. */
  operate(screen: Screen): Move | undefined;
}

/** Runs a command in a pseudo-terminal, as the leader of a new session. The caller must kill what it leaves running. */
export async function spawnInTerminal(
  [file = '', ...args]: string[],
  options: TerminalOptions,
  onStart: (pid: number) => void,
): Promise<Ended> {
  const { cwd, env, signal, operate } = options;
  const [pty, xterm] = await loadLibraries();
  signal?.throwIfAborted();
  const child = pty.spawn(file, args, { ...size, cwd, env });
  onStart(child.pid);
  const { stop, isStopped, finish } = supervise(child.pid, options);

  const terminal = new xterm.Terminal({ ...size, scrollback: 0, allowProposedApi: true, logLevel: 'off' });
  let title = '';
  terminal.onTitleChange((text) => {
    title = text;
  });
  terminal.onData((answer) => child.write(answer));
  child.onData((output) => {
    // The emulator throws once too much is waiting, so the process waits for it.
    child.pause();
    terminal.write(output, () => child.resume());
  });

  let shown: string[] = [];
  let beforeLeaving: string[] | undefined;
  const timer = setInterval(() => {
    if (isStopped()) return;
    shown = linesOf(terminal);
    try {
      const move = operate({ lines: shown, title });
      if (!move) return;
      if ('stop' in move) return stop(move.stop);
      if (move.isLeaving) beforeLeaving ??= shown;
      child.write(move.keys);
    } catch (error) {
      stop(`could not be followed (${messageOf(error)})`);
    }
  }, pollMs);

  const exit = await new Promise<{ exitCode: number; signal?: number }>((resolve) => child.onExit(resolve));
  clearInterval(timer);
  const killedBy = Object.entries(os.constants.signals).find(([, number]) => number === exit.signal)?.[0];
  const end = finish(killedBy);
  await new Promise<void>((resolve) => terminal.write('', resolve));
  const lines = isStopped() ? shown : (beforeLeaving ?? linesOf(terminal));
  terminal.dispose();
  signal?.throwIfAborted();
  return {
    exitCode: killedBy ? null : exit.exitCode,
    stdout: '',
    stderr: '',
    screen: lines.join('\n').trimEnd(),
    ...end,
  };
}

async function loadLibraries() {
  try {
    const [pty, xterm] = await Promise.all([import('@lydell/node-pty'), import('@xterm/headless')]);
    return [pty.default, xterm.default] as const;
  } catch (error) {
    const cause = messageOf(error).trim().split('\n')[0]?.replace(/\.$/, '');
    throw new RunError(
      `An interactive row needs a terminal library, which did not load: ${cause}. Install probe with its optional dependencies.`,
    );
  }
}

const linesOf = ({ buffer: { active }, rows }: Terminal): string[] =>
  Array.from({ length: rows }, (_, row) => (active.getLine(active.baseY + row)?.translateToString() ?? '').trimEnd());
