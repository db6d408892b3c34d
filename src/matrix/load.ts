import fs from 'node:fs';
import path from 'node:path';
import type { Harness } from '../harness/harness.js';
import { harnesses } from '../harness/registry.js';
import { messageOf, UsageError } from '../support/errors.js';
import { decodeText, resolvePath } from '../support/files.js';
import { isMap } from '../support/json.js';
import { formatSize } from '../support/size.js';
import type { Matrix, MatrixSet } from './matrix.js';
import { expandRows } from './rows/expand.js';
import { type MatrixContext, matrixSchema } from './schema/keys.js';
import { limits } from './schema/limits.js';
import { validate } from './schema/validate.js';
import { MatrixSources } from './sources/sources.js';
import { MatrixDocument } from './yaml/document.js';
import { textOf } from './yaml/scalar.js';

/** Reads a matrix file. Every mistake in it is a `UsageError` that starts with `file:line:column`. */
export const loadMatrices = (file: string): MatrixSet => parseMatrices(readSource(file), file);

export function parseMatrices(source: string, shownAs: string): MatrixSet {
  const document = new MatrixDocument(source, shownAs);
  const sources = new MatrixSources(resolvePath(shownAs));
  const all = harnessesOf(document);
  const read = (harness: Harness) => readMatrix(document, { harness, harnesses: all, sources });
  const [first, ...others] = all;
  return [read(first), ...others.map(read)];
}

function readMatrix(document: MatrixDocument, context: MatrixContext): Matrix {
  const { harness, sources } = context;
  const file = sources.matrixFile;
  const given = validate(document, matrixSchema(context));
  const name = given.name ?? defaultName(file);
  return {
    file,
    name,
    title: given.title ?? name,
    about: given.about ?? undefined,
    harness,
    harnesses: context.harnesses,
    versions: given.versions?.length ? given.versions : ['latest'],
    columns: given.columns ?? [],
    watch: given.watch ?? [],
    ignore: given.ignore ?? [],
    ...expandRows(given, document, context),
  };
}

/** Reads the key `harness` ahead of the schema, which then reports any unknown name with its place. */
function harnessesOf({ value }: MatrixDocument): [Harness, ...Harness[]] {
  const names = [isMap(value) && value.harness].flat().map(textOf);
  const [first = harnesses[0], ...others] = names.flatMap((name) => harnesses.filter((one) => one.name === name));
  return [first, ...others];
}

function readSource(file: string): string {
  let bytes: Buffer;
  try {
    const stats = fs.statSync(resolvePath(file));
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > limits.fileBytes) {
      throw new Error(
        `at ${formatSize(stats.size)} it is over the size limit of ${formatSize(limits.fileBytes)}. Move large texts to files and use {from: path}`,
      );
    }
    bytes = fs.readFileSync(resolvePath(file));
  } catch (error) {
    throw new UsageError(`Can't read ${file}: ${messageOf(error)}.`);
  }
  return decodeSource(bytes, file);
}

export function decodeSource(bytes: Buffer, file: string): string {
  try {
    return decodeText(bytes);
  } catch {
    const lines = bytes.toString().split('\n');
    const line = lines.findIndex((text) => text.includes('\uFFFD')) + 1;
    throw new UsageError(`${file}:${line || 1}:1: this is neither UTF-8 nor UTF-16. Save the file as UTF-8.`);
  }
}

function defaultName(file: string): string {
  const stem = path.parse(file).name;
  return (stem === 'matrix' && path.basename(path.dirname(file))) || stem.replace(/^\.+$/, 'matrix');
}
