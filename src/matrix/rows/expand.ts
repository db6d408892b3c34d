import path from 'node:path';
import { noVersion, type Row, rootVariable } from '../../core/row.js';
import { unique } from '../../support/json.js';
import { suggest } from '../../support/text.js';
import type { Context, GivenMatrix, GivenRow } from '../schema/keys.js';
import { limits } from '../schema/limits.js';
import { refusalOf } from '../schema/session-keys.js';
import type { MatrixDocument, Path } from '../yaml/document.js';
import { type Layer, toLayer } from './layer.js';
import { resolveRow } from './resolve.js';

interface Choice {
  axis: string;
  value: string;
  layer: Layer;
}

/** Every row of a matrix: `rows` times the combinations of `axes`, less `exclude`. */
export function expandRows(
  given: GivenMatrix,
  document: MatrixDocument,
  { harness, harnesses }: Context,
): { base: Row; rows: Row[] } {
  const layerAt = (keys: GivenRow | null | undefined, at: Path) => toLayer(keys, at, document, harness.name);
  const defaults = [withoutParent(layerAt(given.defaults, ['defaults']), document)];
  const own = new Map(
    document.inFileOrder(['rows'], given.rows).map(([id, keys]) => [id, layerAt(keys, ['rows', id])]),
  );
  const axes = document.inFileOrder(['axes'], given.axes).map(([axis, values]): Choice[] => {
    if (Object.keys(values).length === 0) document.fail(['axes', axis], `the axis "${axis}" has no values.`);
    return document.inFileOrder(['axes', axis], values).map(([value, keys]) => {
      return { axis, value, layer: withoutParent(layerAt(keys, ['axes', axis, value]), document) };
    });
  });
  if (own.size === 0 && axes.length === 0)
    document.fail([], 'the matrix has no rows. Add one, such as rows: {plain: {}}.');

  const count = axes.reduce((product, values) => product * values.length, Math.max(own.size, 1));
  if (count > limits.cells) document.fail([], `rows and axes make ${count} cells, over the limit of ${limits.cells}.`);
  const isExcluded = readExclusions(given.exclude ?? [], axes.flat(), document);
  const combinations = axes
    .reduce<Choice[][]>((all, values) => all.flatMap((chosen) => values.map((value) => [...chosen, value])), [[]])
    .filter((chosen) => !isExcluded(chosen));
  if (combinations.length === 0) document.fail([], 'exclude leaves no combination to run.');

  const rows = new Map<string, Row>();
  for (const id of own.size > 0 ? own.keys() : [undefined]) {
    const chain = id === undefined ? [] : chainOf(id, own, document);
    for (const chosen of combinations) {
      const suffix = chosen.map(({ axis, value }) => `${axis}=${value}`);
      const nameOf = (head?: string) => [...(head === undefined ? [] : [head]), ...suffix].join('/');
      const layers = [...defaults, ...chain, ...chosen.map(({ layer }) => layer)];
      // A row can take back the skip of its defaults or ancestors. An axis value's skip is final.
      const isSkipped =
        [...defaults, ...chain].findLast(({ overlay }) => overlay !== undefined)?.overlay === false ||
        chosen.some(({ layer }) => layer.overlay === false);
      const resolved = resolveRow(nameOf(id), layers.flatMap(withOverlay));
      const row = isSkipped ? { ...resolved, requires: noVersion } : resolved;
      const refusal = isSkipped ? undefined : refusalOf(row, harness);
      const advice = harnesses.length > 1 ? ` Under for:, ${harness.name} can have keys of its own, or false.` : '';
      const conflict = rows.has(row.id)
        ? 'another row has this id.'
        : ((refusal && `${refusal}${advice}`) ?? escapeIn(row) ?? clashIn(row));
      if (conflict) document.fail(layers.at(-1)?.path ?? [], `row ${row.id}: ${conflict}`);
      rows.set(row.id, row.extends === undefined ? row : { ...row, extends: nameOf(row.extends) });
    }
  }
  return { base: resolveRow('', defaults.flatMap(withOverlay)), rows: [...rows.values()] };
}

const withOverlay = (layer: Layer): Layer[] => (layer.overlay ? [layer, layer.overlay] : [layer]);

/** A layer as the rows that extend it get it: without its note and expectations. */
function inherit({ changes: { note: _note, ...changes }, overlay, ...layer }: Layer): Layer {
  const expectations = { expect: {}, expectOn: [], expectLive: {} };
  return { ...layer, changes, expectations, isInherited: true, overlay: overlay && inherit(overlay) };
}

function withoutParent(layer: Layer, document: MatrixDocument): Layer {
  if (layer.parent) document.fail([...layer.path, 'extends'], 'only a row under rows can extend another.');
  return layer;
}

/** A row's ancestors, farthest first, then the row. */
function chainOf(id: string, rows: Map<string, Layer>, document: MatrixDocument): Layer[] {
  const chain: Layer[] = [];
  const seen = [id];
  for (let layer = rows.get(id); layer; ) {
    chain.unshift(chain.length === 0 ? layer : inherit(layer));
    const { parent } = layer;
    if (parent === undefined) break;
    const at = [...layer.path, 'extends'];
    if (seen.includes(parent)) document.fail(at, `extends makes a cycle: ${[...seen, parent].join(' -> ')}.`);
    if (seen.push(parent) > limits.extendsChain)
      document.fail(at, `extends is over the limit of ${limits.extendsChain} rows deep.`);
    layer = rows.get(parent) ?? document.fail(at, `no row "${parent}" to extend.${suggest(parent, [...rows.keys()])}`);
  }
  return chain;
}

function readExclusions(
  exclude: Record<string, string>[],
  choices: Choice[],
  document: MatrixDocument,
): (chosen: Choice[]) => boolean {
  const axes = unique(choices.map(({ axis }) => axis));
  const exclusions = exclude.map((exclusion, index) =>
    Object.entries(exclusion).map(([axis, value]) => {
      const at = ['exclude', index, axis];
      if (!axes.includes(axis)) document.fail(at, `no axis "${axis}".${suggest(axis, axes)}`, 'key');
      const ofAxis = choices.filter((choice) => choice.axis === axis);
      const values = ofAxis.map((choice) => choice.value);
      return (
        ofAxis.find((choice) => choice.value === value) ??
        document.fail(at, `the axis "${axis}" has no value "${value}".${suggest(value, values)}`)
      );
    }),
  );
  return (chosen) => exclusions.some((exclusion) => exclusion.every((choice) => chosen.includes(choice)));
}

/** A `files` path below a link that plainly leaves the root. The sandbox checks the real links again as it writes. */
function escapeIn({ files }: Row): string | undefined {
  for (const [place, entry] of Object.entries(files)) {
    if (!('link' in entry)) continue;
    const target = entry.link.startsWith(rootVariable)
      ? path.posix.join('.', entry.link.slice(rootVariable.length))
      : path.posix.join(path.posix.dirname(place), entry.link);
    const leaves = path.posix.isAbsolute(entry.link) || target.split('/')[0] === '..';
    const below = leaves && Object.keys(files).find((file) => file.startsWith(`${place}/`));
    if (below) return `${below} would be written outside the cell's root, through the link ${place}.`;
  }
  return undefined;
}

function clashIn({ files }: Row): string | undefined {
  const places = Object.keys(files);
  for (const [place, entry] of Object.entries(files)) {
    if (!('text' in entry)) continue;
    if (['home', 'workspace', 'tmp'].includes(place)) return `${place} is a folder, so files can't give it a text.`;
    const below = places.find((other) => other.startsWith(`${place}/`));
    if (below) return `files makes ${place} a file, and ${below} needs it to be a folder.`;
  }
  return undefined;
}
