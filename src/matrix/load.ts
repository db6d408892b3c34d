import fs from 'node:fs';
import path from 'node:path';
import type { Harness } from '../harness/harness.js';
import { harnesses } from '../harness/registry.js';
import { messageOf, UsageError } from '../support/errors.js';
import { decodeText, resolvePath } from '../support/files.js';
import { isMap } from '../support/json.js';
import { formatSize } from '../support/size.js';
import { MatrixDocument } from './document.js';
import { expandRows } from './expand.js';
import { limits } from './limits.js';
import type { Matrix } from './matrix.js';
import { textOf } from './scalar.js';
import { matrixSchema } from './schema.js';
import { Sources } from './sources.js';
import { validate } from './validate.js';

/** Reads a matrix file. Every mistake in it is a `UsageError` that starts with `file:line:column`. */
export function loadMatrix(file: string): Matrix {
  return parseMatrix(readSource(file), file);
}

export function parseMatrix(source: string, shownAs: string): Matrix {
  const document = new MatrixDocument(source, shownAs);
  return readMatrix(document, harnessOf(document), new Sources(resolvePath(shownAs)));
}

/** Reads a document for one harness. Calls for several harnesses can share the document and the sources. */
function readMatrix(document: MatrixDocument, harness: Harness, sources: Sources): Matrix {
  const file = sources.matrixFile;
  const given = validate(document, matrixSchema({ harness, sources }));
  const name = given.name ?? defaultName(file);
  return {
    file,
    name,
    title: given.title ?? name,
    about: given.about ?? undefined,
    harness,
    versions: given.versions ?? ['latest'],
    columns: given.columns ?? [],
    watch: given.watch ?? [],
    ignore: given.ignore ?? [],
    ...expandRows(given, document, harness),
  };
}

/** An unknown name gives the default harness, whose schema then reports the name with its place. */
function harnessOf({ value }: MatrixDocument): Harness {
  const name = textOf(isMap(value) && value.harness);
  return harnesses.find((harness) => harness.name === name) ?? harnesses[0];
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
  try {
    return decodeText(bytes);
  } catch {
    const line =
      bytes
        .toString()
        .split('\n')
        .findIndex((text) => text.includes('\uFFFD')) + 1;
    throw new UsageError(`${file}:${line || 1}:1: this is neither UTF-8 nor UTF-16. Save the file as UTF-8.`);
  }
}

function defaultName(file: string): string {
  const stem = path.parse(file).name;
  return (stem === 'matrix' && path.basename(path.dirname(file))) || stem.replace(/^\.+$/, 'matrix');
}
