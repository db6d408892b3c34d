import os from 'node:os';
import semver from 'semver';
import type { Harness } from '../harness/harness.js';
import { withScratch } from '../process/scratch.js';
import { describeEnd } from '../process/spawn.js';
import { RunError, UsageError } from '../support/errors.js';
import { statOf } from '../support/files.js';
import { commandFor, findOnPath } from './node.js';
import { resolveShim } from './shims.js';
import type { Spec } from './spec.js';

/** Resolves `installed` or a path to the executable's real path. */
export async function findLocal({ kind, text }: Spec, harness: Harness, signal?: AbortSignal): Promise<string> {
  const file = kind === 'installed' ? findOnPath(harness.release.binary) : text;
  if (file === undefined)
    throw new UsageError(`There is no ${harness.release.binary} on PATH. Name a version instead, such as --on latest.`);
  if (!statOf(file)?.isFile()) throw new UsageError(`There is no executable at ${file}.`);
  return resolveShim(file, signal);
}

/** Runs an executable in an empty home folder, and returns the version that it prints. */
export async function versionOf(program: string, harness: Harness, signal?: AbortSignal): Promise<string> {
  const command = await commandFor(program, program);
  const args = harness.release.versionArguments ?? ['--version'];
  const ended = await withScratch(os.tmpdir(), (scratch) => {
    const env = { ...harness.launch.offlineEnv, PATH: process.env.PATH, HOME: scratch.root, TMPDIR: scratch.root };
    return scratch.run([...command, ...args], { cwd: scratch.root, env, seconds: 15, signal });
  });
  const printed = /\d+\.\d+\.\d+(-[\w.-]+)?/.exec(`${ended.stdout}\n${ended.stderr}`)?.[0];
  const version = ended.exitCode === 0 && semver.valid(printed);
  if (version) return version;
  throw new RunError(`${program} ${args.join(' ')} printed no version. It ${describeEnd(ended)}.`);
}
