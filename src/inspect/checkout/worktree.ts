import fs from 'node:fs';
import path from 'node:path';
import { realPath } from '../../support/files.js';
import { pointerIn } from './disk.js';

/** Whether a folder is a linked worktree. One whose repository has moved is known by the path in its `.git` file. */
export function isWorktree(folder: string): boolean {
  const gitFolder = pointerIn(path.join(folder, '.git'));
  if (gitFolder === undefined) return false;
  if (fs.existsSync(gitFolder)) return fs.existsSync(path.join(gitFolder, 'commondir'));
  return path.basename(path.dirname(gitFolder)) === 'worktrees';
}

/** The main checkout of a linked worktree. Its repository must point back, since any folder can have a `.git` file. */
export function mainCheckoutOf(top: string): string | undefined {
  const follow = (file: string) => {
    const target = pointerIn(file);
    return target && realPath(target);
  };
  const gitFolder = follow(path.join(top, '.git'));
  if (!gitFolder || follow(path.join(gitFolder, 'gitdir')) !== path.join(top, '.git')) return undefined;
  const main = path.resolve(gitFolder, '../../..');
  return path.dirname(gitFolder) === path.join(main, '.git/worktrees') ? main : undefined;
}
