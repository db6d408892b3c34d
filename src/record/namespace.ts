import fs from 'node:fs';
import path from 'node:path';
import type { SystemFolder } from '../harness/harness.js';
import { readProc } from '../process/owner.js';
import { describeEnd } from '../process/spawn.js';
import { RunError } from '../support/errors.js';
import { shellLine, shellQuote } from '../support/text.js';
import type { Sandbox } from './sandbox.js';

export class NamespaceError extends RunError {
  constructor(reason: string) {
    super(
      `The row needs a private mount namespace, and this machine gave none: ${reason}. It takes Linux with util-linux 2.38, and the right to mount or to make user namespaces. In a container it usually takes root.`,
    );
  }
}

/**
 * Returns the words to put before a command, so that it alone sees this folder in place of the machine's. Each program in
 * them replaces itself with the next, so the command keeps the process id and group that it is started with.
 */
export async function makeNamespace(
  folder: SystemFolder | undefined,
  sandbox: Sandbox,
  signal?: AbortSignal,
): Promise<string[]> {
  if (!folder) return [];
  if (process.platform !== 'linux') throw new NamespaceError(`it runs ${process.platform}`);
  const { root, env, scratch } = sandbox;
  const run = async (command: string[]) => {
    const ended = await scratch.run(command, { cwd: root, env, seconds: 30, signal });
    if (ended.exitCode !== 0) throw new NamespaceError(`the attempt ${describeEnd(ended)}`);
    return ended.stdout.trim();
  };
  // The row may have a PATH of its own.
  const locate = (name: string) =>
    run(['/bin/sh', '-c', `command -v ${name} || { echo ${name} is not on PATH >&2; exit 127; }`]);
  const [unshare, mount] = [await locate('unshare'), await locate('mount')];

  const layers = fs.mkdtempSync(path.join(root, '.probe/system-'));
  fs.mkdirSync(path.join(layers, 'parent', path.basename(folder.path)), { recursive: true });
  for (const name of ['files', 'empty']) fs.mkdirSync(path.join(layers, name));
  for (const [name, text] of Object.entries(folder.files)) sandbox.write(path.join(layers, 'files', name), text);
  const script = path.join(layers, 'mount.sh');
  sandbox.write(script, mountScript(mount, layers, folder.path));

  const [uid, gid] = [process.geteuid?.(), process.getegid?.()];
  const enter = ['--mount', '--propagation', 'private', '/bin/sh', script];
  // Another user mounts as the root of a user namespace, and gets their own ids back in a second one.
  const words =
    uid === 0
      ? [unshare, ...enter]
      : [unshare, '--map-root-user', ...enter, unshare, `--map-user=${uid}`, `--map-group=${gid}`, '--'];
  await run([...words, '/bin/sh', '-c', ':']);
  return words;
}

/**
 * An overlay with no upper layer can't be written to. The first adds a mount point to the parent, and the second
 * hides whatever the machine has there. What was mounted inside the parent, as a container's /etc/hosts is, is put back.
 */
function mountScript(mount: string, layers: string, folder: string): string {
  const parent = path.dirname(folder);
  const line = (...args: string[]) => shellLine([mount, '--no-mtab', '--no-canonicalize', ...args]);
  const overlay = (lower: string[], on: string) =>
    line('-t', 'overlay', '-o', `ro,lowerdir=${lower.join(':')}`, 'overlay', on);
  const inner = readProc('self/mounts')
    .split('\n')
    .map((entry) =>
      (entry.split(' ')[1] ?? '').replace(/\\(\d{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8))),
    )
    .filter((point) => point.startsWith(`${parent}/`) && !`${point}/`.startsWith(`${folder}/`) && fs.existsSync(point));
  return [
    'set -e',
    `exec 9< ${shellQuote(parent)}`,
    overlay([`${layers}/parent`, parent], parent),
    ...inner.map((point) => line('--bind', `/proc/self/fd/9${point.slice(parent.length)}`, point)),
    overlay([`${layers}/files`, `${layers}/empty`], folder),
    'exec "$@" 9<&-\n',
  ].join('\n');
}
