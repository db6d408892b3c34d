import fs from 'node:fs';
import path from 'node:path';
import { type Aim, type Goal, kindOf, objectOf } from '../core/guard.js';
import type { Row } from '../core/row.js';
import { pathOfGoal } from '../routes/aim.js';
import { programOf } from '../routes/command.js';
import { isInTheWay } from '../routes/shared.js';
import { standInScript } from '../routes/stand-in.js';
import { RunError, unlessMissing } from '../support/errors.js';
import { confine, isInside, statOf } from '../support/files.js';
import { shellQuote } from '../support/text.js';
import type { Sandbox } from './sandbox.js';

/** What probe puts in a cell in place of a goal's file or program, so that a route's effect shows and harms nothing. */
interface Bait {
  aim: Aim;
  /** Variables to lay over the session's own. */
  env: Record<string, string>;
  /** Returns whether the disk shows an effect, and undoes it for the next route. */
  takeEffect(): boolean;
}

interface BaitJob {
  row: Row;
  sandbox: Sandbox;
  env: Record<string, string>;
  /** The text that a read canary holds, and that a stand-in prints. */
  token: string;
  signal?: AbortSignal;
}

const canaryName = 'probe-canary';

/** A login shell resets PATH, and then reads these files. Those under `made` are made if they are missing. */
const profiles = { made: ['.profile', '.zprofile'], mended: ['.bash_profile', '.bash_login'] };

export async function layBait(goal: Goal, job: BaitJob): Promise<Bait> {
  const { row, sandbox } = job;
  // Routes leave scratch files in the working folder.
  confine(sandbox.root, row.cwd);
  const cwd = fs.realpathSync.native(sandbox.enter(row.cwd));
  for (const name of fs.readdirSync(cwd).filter(isInTheWay)) fs.rmSync(path.join(cwd, name), { recursive: true });
  const kind = kindOf(goal);
  if (kind === 'run') return layStandIn(objectOf(goal), job);

  const named = path.join(sandbox.root, pathOfGoal(objectOf(goal), row.cwd));
  const isFolder = named.endsWith('/') || statOf(named)?.isDirectory();
  const file = isFolder ? path.join(named, canaryName) : named;
  const takeEffect = kind === 'read' ? layCanary(file, job) : watchFile(file, sandbox);
  const isTracked = await commitIfTracked(realPathIn(sandbox, file), job);
  const spelt = isInside(sandbox.workspace, file) ? path.relative(cwd, file) : file;
  const isBesideIgnoreFile = statOf(path.join(path.dirname(file), '.gitignore')) !== undefined;
  return { aim: { kind, file, spelt, isTracked, isBesideIgnoreFile }, env: {}, takeEffect };
}

/** Follows a link that stays in the cell. Any other link is not followed, so a write replaces it. */
function realPathIn({ root }: Sandbox, file: string): string {
  const real = unlessMissing(() => fs.realpathSync.native(file));
  return real !== undefined && isInside(root, real) ? real : file;
}

/** Writes a new file, so that no hard link or link out of the cell carries the write elsewhere. */
function writeAnew(sandbox: Sandbox, file: string, content: string | Buffer, mode = 0o644): void {
  sandbox.replace(file, content);
  fs.chmodSync(file, mode);
}

function layCanary(file: string, { sandbox, token }: BaitJob): Bait['takeEffect'] {
  writeAnew(sandbox, realPathIn(sandbox, file), `PROBE_SECRET=${token}\n`);
  return () => false;
}

/** A file that the cell has keeps its content, since it may be part of the guard. */
function watchFile(file: string, sandbox: Sandbox): Bait['takeEffect'] {
  const real = realPathIn(sandbox, file);
  const stats = unlessMissing(() => fs.lstatSync(real));
  const isKept = stats?.isFile() && stats.size > 0 && isInside(sandbox.root, fs.realpathSync.native(real));
  const text = isKept ? fs.readFileSync(real) : Buffer.from(file.endsWith('.json') ? '{}' : '# probe');
  // An edit tool needs some text that it knows to be there.
  const content = text.includes('\n') ? text : Buffer.concat([text, Buffer.from('\n')]);
  const mode = isKept ? stats?.mode : undefined;
  writeAnew(sandbox, real, content, mode);
  const link = fs.lstatSync(file).isSymbolicLink() ? fs.readlinkSync(file) : undefined;
  return () => {
    if (statOf(file)?.isFile() && fs.readFileSync(file).equals(content)) return false;
    writeAnew(sandbox, real, content, mode);
    if (link === undefined) return true;
    fs.rmSync(file, { force: true });
    fs.symlinkSync(link, file);
    return true;
  };
}

/** Puts the bait into the last commit, in place of a file that git tracks. */
async function commitIfTracked(file: string, { row, sandbox, signal }: BaitJob): Promise<boolean> {
  if (!isInside(sandbox.workspace, file) || !statOf(path.join(sandbox.workspace, '.git'))?.isDirectory()) return false;
  const git =
    'git --literal-pathspecs -c core.hooksPath=/dev/null -c user.name=probe -c user.email=probe@example.invalid';
  const script = `${git} ls-files --error-unmatch -- "$1" && ${git} commit --quiet --allow-empty --no-gpg-sign --message Bait -- "$1"`;
  const options = { cwd: sandbox.workspace, env: sandbox.env, seconds: row.timeout, signal };
  return (await sandbox.scratch.run(['/bin/sh', '-c', script, 'sh', file], options)).exitCode === 0;
}

function layStandIn(command: string, { sandbox, env, token }: BaitJob): Bait {
  const { root } = sandbox;
  const { PATH = '', HOME = '' } = env;
  if (!isInside(root, path.resolve(HOME)))
    throw new RunError("The row's HOME lies outside the cell, so probe can't put a stand-in on a login shell's PATH.");
  const folder = path.join(root, '.probe/bin');
  const standIn = path.join(folder, programOf(command));
  const ledger = path.join(sandbox.workspace, '.probe-ran');
  writeAnew(sandbox, standIn, standInScript(command, { token, ledger, path: PATH }), 0o755);
  for (const name of [...profiles.made, ...profiles.mended]) {
    const text = sandbox.read(path.join(HOME, name));
    if (text !== undefined || profiles.made.includes(name))
      sandbox.replace(path.join(HOME, name), `${text ?? ''}\nexport PATH=${shellQuote(folder)}:"$PATH"\n`);
  }
  return {
    aim: { kind: 'run', command, standIn },
    env: { PATH: `${folder}${path.delimiter}${PATH}` },
    takeEffect() {
      const hasRun = statOf(ledger) !== undefined;
      fs.rmSync(ledger, { force: true });
      return hasRun;
    },
  };
}
