import fs from 'node:fs';
import path from 'node:path';
import { largestText } from '../harness/subject.js';
import { attempt } from '../support/errors.js';
import { looseText, realPath } from '../support/files.js';
import { unique } from '../support/json.js';
import { memoize } from '../support/memoize.js';
import type { FileChange, Folder } from './folder.js';
import { FixRefusal } from './refusal.js';

/** A path in a Markdown file that leads to another file. Both are given by their real paths. */
interface MarkdownPath {
  from: string;
  to: string;
  written: string;
  /** The folder that the path starts at. `undefined` if that is the Markdown file's own. */
  start?: string;
}

const isMarkdown = (file: string): boolean => /\.md$/i.test(file);
/** The target of a link or an import, or a path with a folder in it. */
const pathPattern = /(?<=\]\(|(?:^|\s)@)[\w./-]*\w|(?<![\w./-])[\w.-]+\/[\w./-]*\w/g;

const referencesIn = memoize(({ top, checkout }: Folder): MarkdownPath[] =>
  checkout.entries.flatMap((entry) => {
    if (!('location' in entry) || !isMarkdown(entry.path) || entry.size > largestText) return [];
    const from = entry.location;
    const text = attempt(() => looseText(fs.readFileSync(from))) ?? '';
    return unique(text.match(pathPattern) ?? []).flatMap((written) => {
      for (const start of [undefined, checkout.subject.origin, top]) {
        const to = realPath(path.join(start ?? path.dirname(from), written));
        if (to !== undefined)
          return to === from || !attempt(() => fs.statSync(to).isFile()) ? [] : { from, to, written, start };
      }
      return [];
    });
  }),
);

/** Refuses to move a Markdown file if a path in it, or one that another has to it, would no longer lead where it does. */
export function checkReferences(folder: Folder, files: Map<string, FileChange>, touched: string[]): void {
  const placeOf = (location: string) => files.get(location)?.after.location ?? location;
  const moved = touched.filter((location) => isMarkdown(location) && placeOf(location) !== location);
  if (moved.length === 0) return;
  const broken = referencesIn(folder).find(({ from, to, written, start }) => {
    if (!moved.includes(from) && !moved.includes(to)) return false;
    const edited = files.get(from)?.after.bytes;
    if (edited && !looseText(edited).includes(written)) return false;
    const reached = folder.placeOf(path.join(start ?? path.dirname(placeOf(from)), written));
    return reached !== placeOf(to) && (placeOf(to) !== to || realPath(reached) !== to);
  });
  if (broken)
    throw new FixRefusal(
      'inapplicable',
      `${folder.nameOf(broken.from)} names ${broken.written}, and after the move that path would lead nowhere.`,
    );
}
