import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import path from 'node:path';
import { deflateSync } from 'node:zlib';
import { formatPatch, type StructuredPatch, structuredPatch } from 'diff';
import { looseText } from '../support/files.js';
import { isMoved } from './draft.js';
import type { FileChange } from './folder.js';

/** One file's change in git's format, with paths from the top of the repository. */
export interface FilePatch {
  /** What `git apply` takes. */
  exact: string;
  /** The patch for people to read. It differs from `exact` where the bytes can't be printed. */
  readable: string;
}

/** Text that a terminal or a CI runner would take for a command if it were printed. */
const unprintable = /(?!\t|\r?\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]|^\s*::|##\[/mu;

export function patchOf(top: string, change: FileChange): FilePatch {
  const { before, after } = change;
  const [from, to] = [`a/${path.relative(top, before.location)}`, `b/${path.relative(top, after.location)}`];
  const [oldMode, newMode] = [before, after].map(({ mode }) => (mode & 0o100 ? '100755' : '100644'));
  const head = { isGit: true, isRename: isMoved(change), ...(oldMode !== newMode && { oldMode, newMode }) };
  const format = (read: (bytes: Buffer) => string) => {
    const patch = structuredPatch(from, to, read(before.bytes), read(after.bytes), undefined, undefined, {
      context: 3,
    });
    return formatPatch({ ...patch, ...head } satisfies StructuredPatch);
  };
  const asText = format(String);
  const isText = [before, after].every(({ bytes }) => isUtf8(bytes)) && !unprintable.test(asText);
  if (isText || before.bytes.equals(after.bytes)) return { exact: asText, readable: asText };
  const binary = `index ${blobId(before.bytes)}..${blobId(after.bytes)}\nGIT binary patch\n${literal(after.bytes)}\n`;
  return { exact: format(() => '') + binary, readable: format(looseText) };
}

const blobId = (bytes: Buffer): string =>
  createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');

const letters = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const digits = `0123456789${letters}!#$%&()*+-;<=>?@^_\`{|}~`;

/** A whole file as git's binary patches hold it: deflated, in lines of base 85 that each start with their length. */
function literal(bytes: Buffer): string {
  const packed = deflateSync(bytes);
  let text = `literal ${bytes.length}\n`;
  for (let start = 0; start < packed.length; start += letters.length) {
    const chunk = packed.subarray(start, start + letters.length);
    const padded = Buffer.concat([chunk], Math.ceil(chunk.length / 4) * 4);
    text += letters[chunk.length - 1];
    for (let offset = 0; offset < padded.length; offset += 4)
      for (const power of [4, 3, 2, 1, 0]) text += digits[Math.floor(padded.readUInt32BE(offset) / 85 ** power) % 85];
    text += '\n';
  }
  return text;
}
