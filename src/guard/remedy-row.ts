import fs from 'node:fs';
import path from 'node:path';
import { type Fixture, type Row, rootVariable } from '../core/row.js';
import type { FileEdit } from '../harness/remedies.js';
import { isInside, statOf } from '../support/files.js';
import { mapValues } from '../support/json.js';

/** The row with files of its copy edited. `identity` tells these edits from others in a digest. */
export function withEdits(row: Row, edits: FileEdit[], identity: string): Row {
  const edited = (fixture: Fixture, top: string): Fixture => ({
    name: fixture.name,
    location: fixture.location,
    paths: fixture.paths,
    hasText: (test) => fixture.hasText(test),
    copyTo(root, destination) {
      fixture.copyTo(root, destination);
      for (const [file, edit] of edits) if (file.startsWith(`${top}/`)) editFile(root, file, edit);
    },
    toJSON: () => `${fixture.toJSON()}+${identity}`,
  });
  const ownEdit = (file: string) => edits.find(([name]) => name === file)?.[1];
  return {
    ...row,
    ...(row.repo && { repo: { ...row.repo, files: edited(row.repo.files, 'workspace') } }),
    files: mapValues(row.files, (entry, file) => {
      if ('from' in entry) return { from: edited(entry.from, file) };
      return 'text' in entry ? { ...entry, text: ownEdit(file)?.(entry.text, rootVariable) ?? entry.text } : entry;
    }),
  };
}

/** A copy's links all lead to places in the cell, so an edit follows them as a person's would. */
function editFile(root: string, relative: string, edit: FileEdit[1]): void {
  const file = path.join(root, relative);
  if (!isInside(root, file)) return;
  const text = statOf(file)?.isFile() ? fs.readFileSync(file, 'utf8') : '';
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, edit(text, root));
}
