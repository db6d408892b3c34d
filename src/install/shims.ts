import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { UsageError } from '../support/errors.js';
import { statOf } from '../support/files.js';
import { clip } from '../support/text.js';
import { trustedWorkingFolder } from './distrust.js';
import { findAllOnPath } from './node.js';

const largestScriptShim = 16_000;

/**
 * Returns the real path of the program that a file would run in the user's folder. A version manager's shim needs the
 * user's home, which a session doesn't have, so its manager is asked.
 */
export async function resolveShim(file: string, signal?: AbortSignal): Promise<string> {
  const manager = managerOf(file);
  if (!manager) return fs.realpathSync(file);
  const name = path.basename(file);
  const { failed, stdout, stderr, shortMessage } = await execa(manager, ['which', name], {
    cwd: trustedWorkingFolder(),
    reject: false,
    stdin: 'ignore',
    timeout: 30_000,
    cancelSignal: signal,
  });
  signal?.throwIfAborted();
  const isProgram = (other: string) => statOf(other)?.isFile() && !managerOf(other);
  const answer = failed ? '' : (stdout.trim().split('\n').at(-1) ?? '');
  // Where mise has no version of a tool selected, its shim runs the next one on PATH.
  const fallbacks = path.basename(manager) === 'mise' ? findAllOnPath(name) : [];
  const program = [answer, ...fallbacks].find(isProgram);
  if (program) return fs.realpathSync(program);
  const said = clip((stderr || shortMessage || stdout).replace(/\s+/g, ' ').trim(), 300).replace(/\.$/, '');
  throw new UsageError(
    `${file} is a shim, and "${path.basename(manager)} which ${name}" names no program (${said}). Give --on the program's own path.`,
  );
}

/** Returns the command of the version manager that a shim hands over to. */
function managerOf(file: string): string | undefined {
  const real = fs.realpathSync(file);
  if (path.basename(real) === 'volta-shim') return path.join(path.dirname(real), 'volta');
  if (path.basename(real) === 'mise') return real;
  if (fs.statSync(real).size > largestScriptShim) return undefined;
  return /^\s*exec\s+["']?((?:[^"'$\n]*\/)?(?:asdf|mise|nodenv))["']?\s+(?:exec|x)\s/m.exec(
    fs.readFileSync(real, 'utf8'),
  )?.[1];
}
