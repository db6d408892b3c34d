import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Harness } from '../harness/harness.js';
import { messageOf, RunError } from '../support/errors.js';
import { ancestorsOf, isInside } from '../support/files.js';
import { unique } from '../support/json.js';

/** /tmp comes last: while any Codex runs a command, its sandbox keeps an empty .git, .codex and .agents there. */
export const tempFolders = (own = os.tmpdir()): string[] => [...(own === '/tmp' ? [] : [own]), '/var/tmp', '/tmp'];

/** Chooses the folder that cells are made in: the first temporary folder whose ancestors would add nothing to a session. */
export function chooseTempFolder(harness: Harness, candidates = tempFolders()): string {
  const reasons: string[] = [];
  for (const candidate of unique(candidates)) {
    try {
      return checkFolder(fs.realpathSync(candidate), harness);
    } catch (error) {
      reasons.push(`${candidate}: ${messageOf(error)}`);
    }
  }
  throw new RunError(`No temporary folder is fit for a session (${reasons.join('; ')}). Set TMPDIR to one that is.`);
}

function checkFolder(folder: string, { title, config, launch: { writableFolder } }: Harness): string {
  // $PROBE_ROOT is put into shell commands and JSON text as it is.
  if (!/^[\w./+-]+$/.test(folder)) throw new Error('its path would need quoting');
  fs.accessSync(folder, fs.constants.W_OK);
  if (writableFolder && isInside(fs.realpathSync(writableFolder), folder))
    throw new Error(`${title}'s sandbox would let a session write to its home there`);
  const names = ['.git', ...config.ancestorFiles];
  const files = ancestorsOf(folder).flatMap((ancestor) => names.map((name) => path.join(ancestor, name)));
  const leak = files.find((file) => fs.existsSync(file));
  if (leak) throw new Error(`a session would read ${leak}`);
  return folder;
}
