import path from 'node:path';
import type { Row } from '../core/row.js';
import { harnessNames } from '../harness/registry.js';
import { UsageError } from '../support/errors.js';
import { listFolder, packagePath, resolvePath, statOf } from '../support/files.js';
import { firstOfEach, groupBy, unique } from '../support/json.js';
import { suggest } from '../support/text.js';
import { loadMatrices } from './load.js';
import type { Matrix, MatrixSet } from './matrix.js';

/** Loads what the arguments name: files, folders of them, or shipped probes by name. */
export function findMatrices(names: string[]): MatrixSet[] {
  if (names.length === 0 && !statOf('matrix.yaml')) {
    throw new UsageError(
      'There is no matrix.yaml here. `probe init` writes one; or name a matrix, as in `probe run row-64`.',
    );
  }
  const found = (names.length > 0 ? names : ['matrix.yaml']).flatMap(findFiles);
  const once = firstOfEach(found, ({ file, harness }) => JSON.stringify([resolvePath(file), harness]));
  const matrices = once.map(({ file, harness }) => narrowProbe(harness, loadMatrices(file)));
  const heads = matrices.map(([first]) => first);
  for (const [first, second] of groupBy(heads, ({ name }) => name).values()) {
    if (second)
      throw new UsageError(
        `${first.file} and ${second.file} would share the results named "${first.name}". Give one a name: of its own.`,
      );
  }
  return matrices;
}

/** Narrows a shipped probe to one harness. The result has a name of its own, and so its own stored results. */
function narrowProbe(harness: string | undefined, set: MatrixSet): MatrixSet {
  if (harness === undefined) return set;
  const matrix = set.find((one) => one.harness.name === harness);
  if (!matrix) throw new UsageError(`${set[0].name} doesn't run on ${harness}.`);
  return [{ ...matrix, name: `${matrix.name}-${harness}`, harnesses: [matrix.harness] }];
}

export function findMatrix(name?: string): MatrixSet {
  const [matrix, another] = findMatrices(name === undefined ? [] : [name]);
  if (!matrix || another) throw new UsageError(`${name} holds several matrices. Name one of them.`);
  return matrix;
}

/** Selects rows by id, in the matrix's order. No id selects all, and `B` also selects `B/tools=none`. */
export function selectRows(matrix: Matrix, ids: string[] = []): Row[] {
  const known = matrix.rows.map(({ id }) => id);
  const wanted = ids.flatMap((id) => (known.some((row) => selects(id, row)) ? [id] : id.split(',')));
  const unknown = wanted.find((id) => !known.some((row) => selects(id, row)));
  if (unknown !== undefined) throw new UsageError(`${matrix.name} has no row "${unknown}".${suggest(unknown, known)}`);
  const chosen = new Set(wanted.flatMap((id) => (known.includes(id) ? [id] : known.filter((row) => selects(id, row)))));
  return ids.length === 0 ? matrix.rows : matrix.rows.filter(({ id }) => chosen.has(id));
}

/** Selects one row. The id may be left out if the matrix has only one. */
export function selectRow(matrix: Matrix, id: string | undefined): Row {
  const rows = selectRows(matrix, id === undefined ? [] : [id]);
  if (rows[0] && rows.length === 1) return rows[0];
  const ids = rows.slice(0, 30).map((row) => row.id);
  throw new UsageError(`Name one row of ${matrix.name}: ${ids.join(', ')}.`);
}

const selects = (id: string, row: string): boolean => row === id || row.startsWith(`${id}/`);

function findFiles(name: string): { file: string; harness?: string }[] {
  const stats = statOf(resolvePath(name));
  if (stats && !stats.isDirectory()) return [{ file: name }];
  const inFolder = stats ? matricesIn(resolvePath(name)).map((file) => path.join(name, file)) : [];
  if (inFolder.length > 0) return inFolder.map((file) => ({ file }));

  const shipped = matricesIn(packagePath('probes'));
  for (const harness of [undefined, ...harnessNames]) {
    const namesOf = (file: string) =>
      [path.parse(file).name, file.replace(/\.yaml$/, '')].map((stem) => (harness ? `${stem}-${harness}` : stem));
    const match = shipped.find((file) => namesOf(file).includes(name));
    if (match) return [{ file: packagePath(`probes/${match}`), harness }];
  }
  if (stats) throw new UsageError(`The folder ${name} holds no matrix: no .yaml, .yml or matrix.json file.`);
  const nearby = listFolder(path.dirname(resolvePath(name)))
    .filter(isMatrixFile)
    .map((file) => path.join(path.dirname(name), file));
  const known = unique([...nearby, ...shipped.map((file) => path.parse(file).name)]);
  throw new UsageError(`No matrix ${name}: it is no file, folder or shipped probe.${suggest(name, known)}`);
}

const isMatrixFile = (name: string): boolean => /\.ya?ml$|(^|\.)matrix\.json$/i.test(name);

function matricesIn(folder: string, depth = 0): string[] {
  return listFolder(folder)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .flatMap((name) => {
      const file = path.join(folder, name);
      if (!statOf(file)?.isDirectory()) return isMatrixFile(name) ? [name] : [];
      return depth < 4 && !isFixture(file) ? matricesIn(file, depth + 1).map((inner) => path.join(name, inner)) : [];
    });
}

// A plugin, skill or package beside the matrices may hold YAML of its own.
const isFixture = (folder: string): boolean =>
  listFolder(folder).some((name) => /^(SKILL\.md|package\.json|\..+-plugin)$/.test(name));

/** Pairs each matrix with those of `ids` that it has. If ids are given, a matrix that has none is left out. */
export function rowsAcross(sets: MatrixSet[], ids?: string[]): { set: MatrixSet; rows?: string[] }[] {
  if (!ids || sets.length === 1) return sets.map((set) => ({ set, rows: ids }));
  const has = ([{ rows }]: MatrixSet, id: string) => rows.some((row) => selects(id, row.id));
  const isKnown = (id: string) => sets.some((set) => has(set, id));
  const wanted = ids.flatMap((id) => (isKnown(id) ? id : id.split(',')));
  const unknown = wanted.find((id) => !isKnown(id));
  if (unknown !== undefined) throw new UsageError(`None of these matrices has a row "${unknown}".`);
  return sets.map((set) => ({ set, rows: wanted.filter((id) => has(set, id)) })).filter(({ rows }) => rows.length > 0);
}
