import os from 'node:os';
import v8 from 'node:v8';
import { codeOf, messageOf, RunError, UsageError } from '../support/errors.js';
import type { Options } from './options.js';
import { tell } from './output.js';

export const exit = { ok: 0, found: 1, usage: 2, error: 3 } as const;

/** A command takes its arguments and options, and returns an exit code. */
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

/** Prints what kept a command from a whole answer. Returns `code` if there is no such problem. */
export function exitAfter(problems: string[], code: number = exit.ok): number {
  for (const problem of problems) tell(`probe: ${problem}`);
  return problems.length > 0 ? exit.error : code;
}

/** Turns off V8's optimising compiler, which costs `run` and `report` more processor time than it saves them. */
export const skipOptimising = (): void => v8.setFlagsFromString('--no-opt');
