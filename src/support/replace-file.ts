import fs from 'node:fs';
import writeFileAtomic from 'write-file-atomic';

/** write-file-atomic takes a short write for a whole one. Filling its temporary file first makes a full disk an error. */
const filledWith = (content: string | Buffer) => (temporary: string) => {
  const { mode } = fs.statSync(temporary);
  // The library gives the file its final mode afterwards.
  if (!(mode & 0o200)) fs.chmodSync(temporary, mode | 0o200);
  fs.writeFileSync(temporary, content);
};

/** Writes a file in one step: it has all of the content, or stays as it was. It keeps its mode. */
export const replaceFile = (file: string, content: string | Buffer): Promise<void> =>
  writeFileAtomic(file, content, { tmpfileCreated: filledWith(content) });

/** Like `replaceFile`, but synchronous, and it sets the mode. */
export const replaceFileSync = (file: string, content: string | Buffer, mode: number): void =>
  writeFileAtomic.sync(file, content, { mode, tmpfileCreated: filledWith(content) });
