import type { Continuation } from '../../harness.js';
import { updateConfig, userSettings } from '../config/files.js';
import { sessionIds } from '../read/events.js';

/** A row may say itself how to continue. */
const continuing = /^(--continue|--resume|--session-id|-r)(=|$)/;

/** The session is named, because a command may have started a newer one in the same home. */
export function resume(args: string[], stdout: string): string[] {
  if (args.some((arg) => continuing.test(arg))) return args;
  const id = sessionIds(stdout).at(-1);
  return [id === undefined ? '--continue' : `--resume=${id}`, ...withoutOpeners(args)];
}

/** Copilot takes these flags only for a new session. */
const withoutOpeners = (args: string[]): string[] =>
  args.filter((arg, index) => !/^(--name|-n)(=|$)/.test(arg) && !/^(--name|-n)$/.test(args[index - 1] ?? ''));

export const continuation: Continuation = {
  argumentsFor: resume,
  sessionIds,
  changeSettings: ({ row, files }, change) => updateConfig(files, userSettings(row, files.root), change),
};
