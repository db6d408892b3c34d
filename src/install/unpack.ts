import fs from 'node:fs';
import path from 'node:path';
import type { Harness } from '../harness/harness.js';
import type { Scratch } from '../process/scratch.js';
import { describeEnd } from '../process/spawn.js';
import { walk } from '../support/files.js';
import { digestOf } from '../support/json.js';
import type { CacheKey } from './cache.js';
import { UnavailableError } from './npm.js';

/** The folder of an install that holds what its program unpacked. */
export const unpackedIn = (install: string): string => path.join(install, 'unpacked');

/** Returns the cache key for the files that a local program unpacks. The key changes if the program is replaced. */
export function keyOfLocal({ name }: Harness, program: string, version: string): CacheKey {
  const { size, mtimeMs } = fs.statSync(program);
  return { harness: `${name}-unpacked`, version: `${version}+${digestOf([program, size, mtimeMs]).slice(0, 8)}` };
}

/** Makes a program unpack itself. Call it before the install enters the cache, so that the receipt covers those files. */
export async function unpack(
  { title, release, launch }: Harness,
  command: string[],
  install: string,
  { scratch, signal }: { scratch: Scratch; signal: AbortSignal },
): Promise<void> {
  if (!release.unpacking) return;
  const { args, envFor } = release.unpacking;
  const [folder, home] = [unpackedIn(install), path.join(scratch.root, 'unpacking-home')];
  for (const made of [folder, home]) fs.mkdirSync(made, { recursive: true });
  const env = { ...launch.offlineEnv, ...envFor(folder), PATH: process.env.PATH, HOME: home, TMPDIR: home };
  const ended = await scratch.run([...command, ...args], { cwd: home, env, seconds: 300, signal });
  if (ended.exitCode !== 0 || ended.cutShort)
    throw new UnavailableError(`${title} could not unpack itself into the cache. It ${describeEnd(ended)}.`);
  // Every cell runs these files, so none may write to them.
  for (const [file, stats] of walk(folder)) if (stats.isFile()) fs.chmodSync(file, stats.mode & 0o555);
}
