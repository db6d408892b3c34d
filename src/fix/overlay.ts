import fs from 'node:fs';
import path from 'node:path';
import { isInHome, spell } from '../harness/subject.js';
import type { Checkout, TreeEntry } from '../inspect/checkout/checkout.js';
import { Gaps } from '../inspect/checkout/gaps.js';
import { pathsThroughLinks, withoutDanglingLinks } from '../inspect/checkout/links.js';
import { ancestorsOf, isInside, listFolder, makeFolder } from '../support/files.js';
import { unique } from '../support/json.js';
import { type Draft, isMoved } from './draft.js';
import type { Folder } from './folder.js';

/** The checkout as a draft would leave it. Only what changes is written to `scratch`, and the rest is read where it lies. */
export function overlay(folder: Folder, draft: Draft, scratch: string): Checkout {
  const { top, checkout } = folder;
  const { subject } = checkout;
  const inScratch = (location: string) => path.join(scratch, path.relative(top, location));
  for (const { after } of draft) {
    makeFolder(path.dirname(inScratch(after.location)));
    fs.writeFileSync(inScratch(after.location), after.bytes, { mode: after.mode | 0o400 });
  }

  // A survey lists some folders itself, so each one whose names change has a stand-in with the new names.
  const moves = draft.filter(isMoved);
  const gone = new Set(moves.map(({ before }) => before.location));
  const relisted = unique(
    moves.flatMap(({ before, after }) => {
      const above = ancestorsOf(path.dirname(after.location));
      return [path.dirname(before.location), ...above.slice(0, above.findIndex((place) => fs.existsSync(place)) + 1)];
    }),
  );
  for (const place of relisted) makeFolder(inScratch(place));
  for (const place of relisted) {
    const present = new Set(listFolder(inScratch(place)));
    for (const name of listFolder(place))
      if (!present.has(name) && !gone.has(path.join(place, name)))
        fs.symlinkSync(path.join(place, name), path.join(inScratch(place), name));
  }
  const replaced = new Set([...draft.map(({ after }) => after.location), ...relisted]);

  const changes = new Map(draft.map(({ before, after }) => [before.location, after]));
  const entries = withoutDanglingLinks(
    checkout.entries.map((entry): TreeEntry => {
      const after = 'location' in entry && changes.get(entry.location);
      if (!after) return entry;
      return {
        ...entry,
        path: path.relative(top, after.location),
        location: inScratch(after.location),
        size: after.bytes.length,
        isExecutable: Boolean(after.mode & 0o100),
      };
    }),
  );
  const listed = () => pathsThroughLinks(entries, new Gaps(String)).map((file) => spell(subject, file));
  function locate(file: string): string | undefined {
    const real = subject.locate(file);
    if (isInHome(file) || path.isAbsolute(file) || (real !== undefined && !isInside(top, real))) return real;
    const place = real === undefined || gone.has(real) ? folder.placeOf(file) : real;
    if (replaced.has(place)) return inScratch(place);
    return real !== undefined && gone.has(real) ? undefined : real;
  }
  return { ...checkout, entries, subject: { ...subject, files: moves.length > 0 ? listed() : subject.files, locate } };
}
