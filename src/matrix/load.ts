import fs from 'node:fs';
import path from 'node:path';
import { describeUnknownFact, isFact, isFactPattern } from '../facts/catalogue.js';
import type { Harness } from '../harness/harness.js';
import { findHarness } from '../harness/registry.js';
import { parseSpec, splitSpecs } from '../install/spec.js';
import { messageOf, UsageError } from '../support/errors.js';
import { decodeText, resolvePath } from '../support/files.js';
import { formatSize } from '../support/size.js';
import { parseSpots, type Spot } from './document.js';
import { expandRows } from './expand.js';
import { rejectNumber } from './layer.js';
import { limits } from './limits.js';
import type { Matrix } from './matrix.js';
import { Sources } from './sources.js';
import { validate } from './validate.js';

/** Reads a matrix file. Every mistake in it is a `UsageError` that starts with `file:line:column`. */
export function loadMatrix(file: string): Matrix {
  return parseMatrix(readSource(file), file);
}

export function parseMatrix(source: string, shownAs: string): Matrix {
  const file = resolvePath(shownAs);
  const root = parseSpots(source, shownAs);
  validate(root);
  const given = (key: string) => (root.get(key)?.value === null ? undefined : root.get(key));
  const facts = (key: string, isKnown: (name: string) => boolean) =>
    (given(key)?.items ?? []).map((item) =>
      isKnown(item.text) ? item.text : item.fail(describeUnknownFact(item.text)),
    );

  const harness = findHarness(given('harness')?.text);
  const name = readName(given('name'), file);
  return {
    file,
    name,
    title: given('title')?.text ?? name,
    about: given('about')?.text,
    harness,
    versions: readVersions(given('versions'), harness, path.dirname(file)),
    columns: facts('columns', isFact),
    watch: facts('watch', isFactPattern),
    ignore: facts('ignore', isFactPattern),
    ...expandRows(root, { harness, sources: new Sources(file) }),
  };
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

function readName(spot: Spot | undefined, file: string): string {
  const stem = path.parse(file).name;
  if (!spot) return (stem === 'matrix' && path.basename(path.dirname(file))) || stem.replace(/^\.+$/, 'matrix');
  if (/^\.*$|[/\\\p{Cc}]/u.test(spot.text.trim()) || Buffer.byteLength(spot.text) > 200) {
    spot.fail(
      'name becomes one folder under the results, so it takes no slash, control character or more than 200 bytes.',
    );
  }
  return spot.text;
}

function readVersions(spot: Spot | undefined, harness: Harness, folder: string): string[] {
  if (!spot) return ['latest'];
  const specs = spot.items.flatMap((item) => {
    rejectNumber(item);
    try {
      return splitSpecs(item.text).map((text) => parseSpec(text, harness, folder).text);
    } catch (error) {
      return item.fail(messageOf(error));
    }
  });
  return specs.length > 0 ? specs : spot.fail('versions is empty. Leave it out for the latest.');
}
