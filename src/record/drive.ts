import type { Ended, Exchange } from '../core/recording.js';
import type { Drivers, Harness, SessionSetup } from '../harness/harness.js';
import type { Scratch } from '../process/scratch.js';
import type { Dialogue, SpawnOptions, StdinText } from '../process/spawn.js';

interface DriveJob {
  harness: Harness;
  setup: SessionSetup;
  scratch: Scratch;
  /** The server's list of exchanges, which grows while the session runs. */
  exchanges: Exchange[];
  /** The arguments of the session's first process. They differ from `args` where it continues an earlier session. */
  firstArgs: string[];
}

/** Runs a session and gives it its prompts, on stdin or in a terminal. `input` is all that it was given. */
export async function driveSession(
  program: string[],
  args: string[],
  options: SpawnOptions,
  { harness, setup, scratch, exchanges, firstArgs }: DriveJob,
): Promise<{ ended: Ended; input: string; laterCommands?: string[][] }> {
  const { row } = setup;
  const { drivers } = harness;
  const command = [...program, ...firstArgs];
  let input = '';
  if (row.interactive && drivers.terminal) {
    const operator = drivers.terminal(setup, exchanges);
    const operate: typeof operator = (screen) => {
      const move = operator(screen);
      if (move && 'keys' in move) input += move.keys;
      return move;
    };
    const ended = await scratch.runInTerminal(command, { ...options, operate });
    return { ended, input };
  }

  const hosted = row.approve === undefined ? undefined : drivers.host?.(row);
  const { opening, answer } = hosted ?? sendInTurn(drivers.stdin(row.prompt));
  const noted = <T extends StdinText | undefined>(chunk: T): T => {
    input += chunk?.text ?? '';
    return chunk;
  };
  const dialogue: Dialogue = { opening: noted(opening), answer: (line) => noted(answer?.(line)) };
  let ended = await scratch.run(command, { ...options, dialogue });
  const laterCommands: string[][] = [];
  for (const text of row.prompt.slice(1)) {
    if (!drivers.resume || ended.exitCode !== 0 || ended.cutShort) break;
    const resumed = [...program, ...drivers.resume(args, ended.stdout)];
    laterCommands.push(resumed);
    const next = await scratch.run(resumed, { ...options, dialogue: { opening: { text, isLast: true } } });
    ended = { ...next, stdout: ended.stdout + next.stdout, stderr: ended.stderr + next.stderr };
  }
  return { ended, input, ...(laterCommands.length > 0 && { laterCommands }) };
}

function sendInTurn({ input, isReady }: ReturnType<Drivers['stdin']>): Dialogue {
  const pending = [...input];
  const next = (): StdinText => ({ text: pending.shift(), isLast: pending.length === 0 });
  return { opening: next(), answer: (line) => (isReady?.(line) ? next() : undefined) };
}
