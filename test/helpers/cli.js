import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { findHarness } from '#src/harness/registry.js';
import { Cache } from '#src/install/cache.js';
import { Installer } from '#src/install/installer.js';
import { folderWith, repo } from './files.js';

export const cli = path.join(repo, 'dist/bin/probe.cjs');

// The suites use more versions than the default limit holds.
process.env.PROBE_CACHE_MAX ??= '20GB';

/** The caller's environment with no credential and no harness variable, and npm's configuration pinned. */
export const cleanEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(ANTHROPIC_|CLAUDE|PI_|GITHUB_|FORCE_COLOR|NO_COLOR|COLUMNS)/.test(name),
    ),
  ),
  npm_config_userconfig: process.env.npm_config_userconfig ?? path.join(os.homedir(), '.npmrc'),
  PROBE_CACHE_DIR: new Cache().folder,
};

/** A user's folder, with a home and a temporary folder of its own, and `probe` to run in it. */
export function project(t, files = {}, baseEnv = {}) {
  const [folder, home, temp] = [folderWith(t, files), folderWith(t), folderWith(t)];
  const env = { ...cleanEnv, HOME: home, TMPDIR: temp, ...baseEnv };
  const probe = (args, more = {}) =>
    execa(process.execPath, [cli, ...args], {
      cwd: folder,
      env: { ...env, ...more },
      extendEnv: false,
      reject: false,
      stdin: 'ignore',
    });
  return {
    folder,
    home,
    temp,
    env,
    probe,
    path: (...parts) => path.join(folder, ...parts),
    /** Runs with --json, checks the exit code, and gives the document. */
    async json(args, exitCode = 0, more = {}) {
      const result = await probe([...args, '--json'], more);
      t.is(result.exitCode, exitCode, `${result.stderr}\n${troubleIn(result.stdout)}`);
      return JSON.parse(result.stdout);
    },
    leftovers: () => fs.readdirSync(temp).filter((name) => name.startsWith('probe-')),
  };
}

function troubleIn(stdout) {
  const cells = [stdout ? JSON.parse(stdout) : []].flat().flatMap((document) => document.cells ?? []);
  return JSON.stringify(
    cells
      .filter(({ status }) => status !== 'ok')
      .map(({ row, version, error, failures }) => [row, version, error, failures]),
  );
}

export const byRow = ({ cells }) => Object.fromEntries(cells.map((cell) => [cell.row, cell]));
export const factsOf = ({ cells }) =>
  Object.fromEntries(cells.map(({ row, version, facts }) => [`${row} ${version}`, facts]));

/** The program of a real harness, installed from npm as probe would. */
export async function realHarness(version = '2.1.303') {
  const installer = new Installer(findHarness(), new Cache(), () => {});
  const { command } = await installer.get({ version, source: 'npm' });
  await installer.close();
  return command.at(-1);
}

export async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    if (tries > 3000) throw new Error(`Never true: ${condition}`);
    await sleep(40);
  }
}

export async function isRunning(pid) {
  const { stdout } = await execa('ps', ['-o', 'stat=', '-p', String(pid)], { reject: false });
  return /^\s*[^Z\s]/.test(stdout);
}
