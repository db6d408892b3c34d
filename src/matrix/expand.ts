import path from 'node:path';
import { type Row, rootVariable } from '../core/row.js';
import { suggest } from '../support/text.js';
import type { Spot } from './document.js';
import { type Context, type Layer, readLayer } from './layer.js';
import { limits } from './limits.js';
import { resolveRow } from './resolve.js';

interface Choice {
  axis: string;
  value: string;
  layer: Layer;
}

/** Every row of a matrix: `rows` times the combinations of `axes`, less `exclude`. */
export function expandRows(root: Spot, context: Context): { base: Row; rows: Row[] } {
  const read = (spot: Spot) => readLayer(spot, context);
  const defaults = [root.get('defaults')].flatMap((spot) => (spot ? withoutParent(read(spot)) : []));
  const own = new Map((root.get('rows')?.entries ?? []).map(([, spot, key]) => [readId(key), read(spot)]));
  const axes = (root.get('axes')?.entries ?? []).map(([axis, values]): Choice[] => {
    if (values.fields.size === 0) values.fail(`the axis "${axis}" has no values.`);
    return values.entries.map(([, spot, key]) => ({ axis, value: readId(key), layer: withoutParent(read(spot)) }));
  });
  if (own.size === 0 && axes.length === 0) root.fail('the matrix has no rows. Add one, such as rows: {plain: {}}.');

  const count = axes.reduce((product, values) => product * values.length, Math.max(own.size, 1));
  if (count > limits.cells) root.fail(`rows and axes make ${count} cells, over the limit of ${limits.cells}.`);
  const isExcluded = readExclusions(root, axes.flat());
  const combinations = axes
    .reduce<Choice[][]>((all, values) => all.flatMap((chosen) => values.map((value) => [...chosen, value])), [[]])
    .filter((chosen) => !isExcluded(chosen));
  if (combinations.length === 0) root.fail('exclude leaves no combination to run.');

  const rows = new Map<string, Row>();
  for (const id of own.size > 0 ? own.keys() : [undefined]) {
    const chain = id === undefined ? [] : chainOf(id, own);
    for (const chosen of combinations) {
      const suffix = chosen.map(({ axis, value }) => `${axis}=${value}`);
      const nameOf = (head?: string) => [...(head === undefined ? [] : [head]), ...suffix].join('/');
      const layers = [...defaults, ...chain, ...chosen.map(({ layer }) => layer)];
      const row = resolveRow(nameOf(id), layers);
      const spot = layers.at(-1)?.spot ?? root;
      const conflict = rows.has(row.id)
        ? 'another row has this id.'
        : (context.harness.conflictIn(row) ?? escapeIn(row) ?? clashIn(row));
      if (conflict) spot.fail(`row ${row.id}: ${conflict}`);
      rows.set(row.id, row.extends === undefined ? row : { ...row, extends: nameOf(row.extends) });
    }
  }
  return { base: resolveRow('', defaults), rows: [...rows.values()] };
}

const readId = (key: Spot): string => (key.text.trim() ? key.text : key.fail("a name can't be empty."));

function withoutParent(layer: Layer): Layer {
  if (layer.keys.extends) layer.spot.get('extends')?.fail('only a row under rows can extend another.');
  return layer;
}

/** A row's ancestors, farthest first and without their note and expectations, then the row. */
function chainOf(id: string, rows: Map<string, Layer>): Layer[] {
  const chain: Layer[] = [];
  const seen = [id];
  for (let layer = rows.get(id); layer; ) {
    const { note: _note, ...keys } = layer.keys;
    const inherited = { ...layer, keys, expectations: { expect: {}, expectOn: [], expectLive: {} } };
    chain.unshift(chain.length === 0 ? layer : inherited);
    const parent = layer.spot.get('extends');
    if (!parent || parent.value === null) break;
    if (seen.includes(parent.text)) parent.fail(`extends makes a cycle: ${[...seen, parent.text].join(' -> ')}.`);
    if (seen.push(parent.text) > limits.extendsChain)
      parent.fail(`extends is over the limit of ${limits.extendsChain} rows deep.`);
    layer =
      rows.get(parent.text) ??
      parent.fail(`no row "${parent.text}" to extend.${suggest(parent.text, [...rows.keys()])}`);
  }
  return chain;
}

function readExclusions(root: Spot, choices: Choice[]): (chosen: Choice[]) => boolean {
  const axes = [...(root.get('axes')?.fields.keys() ?? [])];
  const exclusions = (root.get('exclude')?.items ?? []).map((exclusion) =>
    exclusion.entries.map(([axis, value, key]) => {
      if (!axes.includes(axis)) key.fail(`no axis "${axis}".${suggest(axis, axes)}`);
      const ofAxis = choices.filter((choice) => choice.axis === axis);
      const known = suggest(
        value.text,
        ofAxis.map((choice) => choice.value),
      );
      return (
        ofAxis.find((choice) => choice.value === value.text) ??
        value.fail(`the axis "${axis}" has no value "${value.text}".${known}`)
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
