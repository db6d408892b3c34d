import { bytesOf, type Encoding, encodingOf } from '../support/files.js';
import { FixRefusal } from './refusal.js';

/** How a file holds its text. */
export interface Saving {
  encoding: Encoding;
  byteOrderMark: Buffer;
  /** The runs of bytes that read as U+FFFD, in order. */
  unreadable: Buffer[];
}

const replacement = '\uFFFD';
const beyondAscii = /[^\0-\x7f]+/g;

/** Gives the text as the rules read it, and what `encode` needs to give the same bytes back. */
export function decode(bytes: Buffer): { text: string; saving: Saving } {
  const encoding = encodingOf(bytes);
  const mark = bytesOf({ text: '\uFEFF', encoding });
  const byteOrderMark = bytes.subarray(0, bytes.subarray(0, mark.length).equals(mark) ? mark.length : 0);
  const body = Buffer.from(bytes.subarray(byteOrderMark.length));
  if (encoding !== 'utf-8') {
    if (body.length % 2 === 1) throw new FixRefusal('inapplicable', 'The file is neither UTF-8 nor whole UTF-16.');
    const text = (encoding === 'utf-16be' ? body.swap16() : body).toString('utf16le');
    return { text, saving: { encoding, byteOrderMark, unreadable: [] } };
  }
  const runs = (body.toString('latin1').match(beyondAscii) ?? []).map((run) => Buffer.from(run, 'latin1'));
  const unreadable = runs.filter((run) => run.toString().includes(replacement));
  return { text: body.toString(), saving: { encoding, byteOrderMark, unreadable } };
}

export function encode(text: string, { encoding, byteOrderMark, unreadable }: Saving): Buffer {
  if (unreadable.length === 0) return Buffer.concat([byteOrderMark, bytesOf({ text, encoding })]);
  const left = [...unreadable];
  const restored = text.replace(beyondAscii, (run) => {
    const bytes = run.includes(replacement) ? left.shift() : Buffer.from(run);
    if (bytes?.toString() !== run) throw unreadableBytes();
    return bytes.toString('latin1');
  });
  if (left.length > 0) throw unreadableBytes();
  return Buffer.concat([byteOrderMark, Buffer.from(restored, 'latin1')]);
}

export const unreadableBytes = (): FixRefusal =>
  new FixRefusal('inapplicable', 'It would change bytes that are no UTF-8, and their encoding is unknown.');

export const plainUtf8: Saving = { encoding: 'utf-8', byteOrderMark: Buffer.alloc(0), unreadable: [] };
