import os from 'node:os';
import { codeOf, messageOf, RunError, UsageError } from '../support/errors.js';
import type { Options } from './options.js';
import { tell } from './output.js';

export const exit = { ok: 0, found: 1, usage: 2, error: 3 } as const;

/** A command: arguments and options in, an exit code out. */
export type Action = (args: string[], options: Options, signal: AbortSignal) => Promise<number>;

/** Runs a command. A signal aborts it, and it ends once its processes and folders are gone. */
export async function execute(action: Action, args: string[], options: Options): Promise<number> {
  const controller = new AbortController();
  let interrupted: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      interrupted ??= 128 + os.constants.signals[name];
      controller.abort();
    });
  }
  // Node's own exit code for a crash is 1, which would read as "an expectation failed".
  process.on('uncaughtException', (error) => {
    tell(`probe: ${error.stack}`);
    interrupted ??= exit.error;
    process.exitCode = interrupted;
    controller.abort();
  });

  let code: number;
  try {
    code = await action(args, options, controller.signal);
  } catch (error) {
    const isExpected = error instanceof UsageError || error instanceof RunError || codeOf(error) !== undefined;
    if (interrupted === undefined) tell(`probe: ${isExpected ? messageOf(error) : ((error as Error).stack ?? error)}`);
    code = error instanceof UsageError ? exit.usage : exit.error;
  }
  if (interrupted !== undefined) tell('Interrupted.');
  return interrupted ?? code;
}
