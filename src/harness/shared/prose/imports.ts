import path from 'node:path';
import type { Place } from '../../../core/inspection.js';
import { isSlip } from '../../../support/text.js';
import {
  fromTop,
  isInEmptySubmodule,
  isInHome,
  isOutside,
  namesIn,
  readText,
  resolveFrom,
  type Subject,
  statIn,
} from '../../subject.js';
import { importsIn, type Mention } from './markdown.js';

export interface Import extends Place, Mention {
  target: string;
  /** The target without the punctuation after it. */
  bare: string;
  /** Whether the path leaves the repository or the home in which it is written. */
  leadsOut: boolean;
  /** The file that the import names, if it exists. */
  arriving?: string;
  /** Whether `bare` is a file or a folder. */
  exists: boolean;
  /** Whether the path's first part is a folder beside the importing file. */
  startsInFolder: boolean;
  /** The only file whose name is one slip from that of `bare`. */
  nearMiss?: string;
}

/** The imports of these files and of those that they import, and the text of each imported file. */
export function importsFrom(subject: Subject, files: string[]): { imports: Import[]; texts: Map<string, string> } {
  const imports: Import[] = [];
  const texts = new Map<string, string>();
  const pending = new Set(files);
  for (const file of pending) {
    for (const mention of importsIn(texts.get(file) ?? readText(subject, file))) {
      const found = { file, ...mention, ...lookUp(subject, file, mention.written) };
      if (!isInEmptySubmodule(subject, found.target)) imports.push(found);
      const { arriving } = found;
      if (arriving === undefined || texts.has(arriving)) continue;
      texts.set(arriving, readText(subject, arriving));
      // A link to a folder above gives one file endless names.
      if (arriving.split('/').length < 32) pending.add(arriving);
    }
  }
  return { imports, texts };
}

function lookUp(subject: Subject, file: string, written: string) {
  const folder = path.posix.dirname(file);
  const target = written.startsWith('/') ? written : resolveFrom(subject, folder, written);
  const bare = target.replace(/(?<=[^./])[.,;:!?)\]*"']+$/, '');
  const leadsOut =
    written.startsWith('/') ||
    isInHome(target) !== isInHome(file) ||
    isOutside(isInHome(target) ? target : fromTop(subject, target));
  const stat = (name: string) => (leadsOut ? undefined : statIn(subject, name));
  const parent = path.posix.dirname(bare);
  const siblings = stat(parent)?.isDirectory() ? namesIn(subject, parent) : [];
  const [meant, second] = siblings.filter((name) => isSlip(path.posix.basename(bare), name));
  return {
    target,
    bare,
    leadsOut,
    arriving: [target, bare].find((name) => stat(name)?.isFile()),
    exists: stat(bare) !== undefined || siblings.includes(path.posix.basename(bare)),
    startsInFolder: stat(resolveFrom(subject, folder, written.split('/')[0] ?? ''))?.isDirectory() === true,
    nearMiss: meant && !second ? resolveFrom(subject, parent, meant) : undefined,
  };
}
