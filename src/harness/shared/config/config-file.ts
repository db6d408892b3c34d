import path from 'node:path';
import type { KeyPath } from '../../../core/edit.js';
import type { Place } from '../../../core/inspection.js';
import { rootVariable } from '../../../core/row.js';
import { type JsonObject, parseMap } from '../../../support/json.js';
import {
  fromTop,
  inCell,
  isInHome,
  isOutside,
  readBytes,
  readText,
  resolveFrom,
  type Start,
  type Subject,
} from '../../subject.js';
import { jsonLines } from './lines.js';

export interface ConfigFile {
  file: string;
  /** The text, without a byte-order mark. */
  text: string;
  /** `undefined` if the text doesn't parse, or is no object. */
  value?: JsonObject;
  hasByteOrderMark?: boolean;
}

/** Reads a file as UTF-8 alone, as Codex and pi do. `readJson` also reads UTF-16. */
export function readJsonFile(subject: Subject, file: string): ConfigFile {
  const text = readText(subject, file);
  return { file, text, value: parseMap(text), hasByteOrderMark: readBytes(subject, file)[0] === 0xef };
}

export const jsonLineOf = ({ text }: ConfigFile, keys: KeyPath): number => jsonLines(text)(keys);

export const jsonPlaceOf = (source: ConfigFile, keys: KeyPath): Place => ({
  file: source.file,
  line: jsonLineOf(source, keys),
});

/** The real paths of the inspected folder and the home, which a setting may use to name a file. */
export interface Origins extends Start {
  origin: string;
  home?: string;
}

export const originsOf = (subject: Subject): Origins => ({
  start: subject.start,
  origin: subject.origin,
  home: subject.hasHome ? subject.locate('~/.') : undefined,
});

/** Spells the file that a setting in `folder` names. `undefined` if it lies outside the repository and the home. */
export function spellSetting(where: Origins, folder: string, written: string): string | undefined {
  const inHome = path.resolve(where.home ?? '/', resolveFrom(where, folder, written).replace(/^~\//, ''));
  const isOfHome = isInHome(written) || isInHome(`${folder}/`);
  if (!path.isAbsolute(written) && !isOfHome) return inRepository(where, resolveFrom(where, folder, written));
  if (!path.isAbsolute(written) && where.home === undefined) return undefined;
  const real = path.isAbsolute(written) ? written : inHome;
  const fromHome = where.home === undefined ? '..' : path.relative(where.home, real);
  return (
    inRepository(where, resolveFrom(where, '.', `./${path.relative(where.origin, real)}`)) ??
    (isOutside(fromHome) ? undefined : `~/${fromHome}`)
  );
}

const inRepository = (where: Start, file: string): string | undefined =>
  isOutside(fromTop(where, file)) ? undefined : file;

/** A file's path in a cell, for use in a text that probe writes there. */
export const cellPath = (where: Start, file: string): string => `${rootVariable}/${inCell(where, file)}`;

/** Whether a file lies in or below a folder. Both are spelt as a survey does. */
export const liesIn = (where: Start, folder: string, file: string): boolean =>
  `${inCell(where, file)}/`.startsWith(`${inCell(where, folder).replace(/\/$/, '')}/`);

export const encodingAdvice = ({ text }: ConfigFile): string | undefined =>
  text.includes('\0') ? 'Save the file as UTF-8. It is saved as UTF-16.' : undefined;
