import { noVersion, type Row } from '../../core/row.js';
import { unique } from '../../support/json.js';
import { suggest } from '../../support/text.js';
import type { GivenMatrix, GivenRow, MatrixContext } from '../schema/keys.js';
import { limits } from '../schema/limits.js';
import type { MatrixDocument, Path } from '../yaml/document.js';
import { findConflict } from './conflicts.js';
import { type RowLayer, refuseExtends, toLayer } from './layer.js';
import { resolveRow } from './resolve.js';

interface AxisValue {
  axis: string;
  value: string;
  layer: RowLayer;
}

/** Makes a row for each entry of `rows` and each combination of `axes` that `exclude` leaves. */
export function expandRows(
  given: GivenMatrix,
  document: MatrixDocument,
  context: MatrixContext,
): { base: Row; rows: Row[] } {
  const layerAt = (keys: GivenRow | null | undefined, at: Path) => toLayer(keys, at, document, context.harness.name);
  const defaults = [refuseExtends(layerAt(given.defaults, ['defaults']), document)];
  const own = new Map(
    document.inFileOrder(['rows'], given.rows).map(([id, keys]) => [id, layerAt(keys, ['rows', id])]),
  );
  const axes = document.inFileOrder(['axes'], given.axes).map(([axis, values]): AxisValue[] => {
    if (Object.keys(values).length === 0) document.fail(['axes', axis], `the axis "${axis}" has no values.`);
    return document.inFileOrder(['axes', axis], values).map(([value, keys]) => {
      return { axis, value, layer: refuseExtends(layerAt(keys, ['axes', axis, value]), document) };
    });
  });
  if (own.size === 0 && axes.length === 0)
    document.fail([], 'the matrix has no rows. Add one, such as rows: {plain: {}}.');

  const count = axes.reduce((product, values) => product * values.length, Math.max(own.size, 1));
  if (count > limits.cells) document.fail([], `rows and axes make ${count} cells, over the limit of ${limits.cells}.`);
  const isExcluded = readExclusions(given.exclude ?? [], axes.flat(), document);
  const combinations = axes
    .reduce<AxisValue[][]>((all, values) => all.flatMap((chosen) => values.map((value) => [...chosen, value])), [[]])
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
      const conflict = rows.has(row.id) ? 'another row has this id.' : findConflict(row, context, isSkipped);
      if (conflict) document.fail(layers.at(-1)?.path ?? [], `row ${row.id}: ${conflict}`);
      rows.set(row.id, row.extends === undefined ? row : { ...row, extends: nameOf(row.extends) });
    }
  }
  return { base: resolveRow('', defaults.flatMap(withOverlay)), rows: [...rows.values()] };
}

const withOverlay = (layer: RowLayer): RowLayer[] => (layer.overlay ? [layer, layer.overlay] : [layer]);

/** Strips a layer's note and expectations, which don't pass through `extends`. */
function inherit({ changes: { note: _note, ...changes }, overlay, ...layer }: RowLayer): RowLayer {
  const expectations = { expect: {}, expectOn: [], expectLive: {} };
  return { ...layer, changes, expectations, isInherited: true, overlay: overlay && inherit(overlay) };
}

/** Returns the layers of a row's ancestors, farthest first, and then the row's own. */
function chainOf(id: string, rows: Map<string, RowLayer>, document: MatrixDocument): RowLayer[] {
  const chain: RowLayer[] = [];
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
  choices: AxisValue[],
  document: MatrixDocument,
): (chosen: AxisValue[]) => boolean {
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
