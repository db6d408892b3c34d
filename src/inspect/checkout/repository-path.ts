import fs from 'node:fs';
import path from 'node:path';

/** A folder's path from the top of its git repository. It is empty at the top, and outside any repository. */
export function pathInRepository(folder: string): string {
  for (let top = folder; ; top = path.dirname(top)) {
    if (fs.existsSync(path.join(top, '.git'))) return path.relative(top, folder);
    if (top === path.dirname(top)) return '';
  }
}
