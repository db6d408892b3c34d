import type { Continuation } from '../../harness.js';
import { updateConfig, userSettingsPath } from '../config/files.js';
import { sessionIds } from '../read/events.js';

/** Resumes the session by its id, because a command may have started a newer session in the same home. */
export function resume(args: string[], stdout: string): string[] {
  // A row may say itself how to continue.
  if (args.some((arg) => /^(--continue|--resume|--session-id|-r)(=|$)/.test(arg))) return args;
  const id = sessionIds(stdout).at(-1);
  return [id === undefined ? '--continue' : `--resume=${id}`, ...withoutName(args)];
}

/** Copilot takes `--name` only for a new session. */
const withoutName = (args: string[]): string[] =>
  args.filter((arg, index) => !/^(--name|-n)(=|$)/.test(arg) && !/^(--name|-n)$/.test(args[index - 1] ?? ''));

export const continuation: Continuation = {
  argumentsFor: resume,
  sessionIds,
  changeSettings: ({ row, files }, change) => updateConfig(files, userSettingsPath(row, files.root), change),
};
