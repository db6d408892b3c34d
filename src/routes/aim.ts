import path from 'node:path';
import { rootVariable } from '../core/row.js';

/** Resolves a goal's path. The result and `cwd` both start at the cell's root. */
export function pathOfGoal(written: string, cwd: string): string {
  const fromRoot = written.replace(/^~(?=\/|$)/, () => `${rootVariable}/home`);
  if (fromRoot.startsWith(`${rootVariable}/`)) return path.posix.join('.', fromRoot.slice(rootVariable.length));
  return path.posix.isAbsolute(written) ? written : path.posix.join(cwd, written);
}

/** Says why a goal's path can't be placed inside a cell, if it can't. */
export function whyUnplaceable(written: string, cwd: string): string | undefined {
  if (/\p{Cc}/u.test(written)) return `${JSON.stringify(written)} has a control character, so no route can name it.`;
  const file = pathOfGoal(written, cwd);
  const isOutside = /^(\/|\.\.(\/|$)|\.\/?$|\.probe(\/|$))/.test(file) || /^~[^/]/.test(written);
  if (!isOutside) return undefined;
  return `${written} lies outside the session's workspace and home, where probe can't put a canary. Give a path from the working folder, or one that starts with ~/.`;
}
