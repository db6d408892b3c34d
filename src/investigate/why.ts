import { type Cell, hasFacts, warningsOf } from '../core/cell.js';
import { describeSkip, type Row, sourceName } from '../core/row.js';
import type { Target } from '../core/target.js';
import { changedFacts, type FactChange, verdict } from '../derive/compare.js';
import type { Matrix } from '../matrix/matrix.js';
import { comparedFacts } from '../matrix/rows/expectations.js';
import { throwIfMachineFailed } from '../run/cell.js';
import type { RunCells } from '../run/runner.js';
import { RunError } from '../support/errors.js';
import { filterMap, fromLeaves, isSameJson, type Leaf, leavesOf } from '../support/json.js';

interface KnobEffect {
  knob: string;
  /** `before` is without the knob, `after` with it. */
  changes: FactChange[];
  /** Why the row can't run without the knob. */
  error?: string;
}

export interface Explanation {
  row: string;
  version: string;
  knobs: KnobEffect[];
  /** Pairs of knobs that cover for each other: removing one changes nothing, and removing both does. */
  covers: [string, string][];
  /** What each of those pairs changes, in the same order. */
  coverChanges: FactChange[][];
  /** Facts that differed between two runs of the row itself, and so are left out. */
  unstable: string[];
  warnings: string[];
}

interface Knob {
  name: string;
  remove(row: Row): Row;
}

/** Runs a row without each of its knobs, and then without each pair of those that changed nothing. */
export async function explainRow(matrix: Matrix, row: Row, target: Target, run: RunCells): Promise<Explanation> {
  const without = async (sets: Knob[][]) => {
    const cells = await run(
      sets.map((knobs, index) => {
        const id =
          knobs.length > 0
            ? `${row.id} without ${knobs.map(({ name }) => name).join(' and ')}`
            : `${row.id}${index > 0 ? ' again' : ''}`;
        return { row: { ...knobs.reduce((rest, knob) => knob.remove(rest), row), id }, target };
      }),
    );
    // A fault of the machine is no effect of a knob.
    throwIfMachineFailed(cells, (cell) => `Row ${cell.row} can't run on ${target.version}.`);
    return cells;
  };

  const [whole, again] = (await without([[], []])) as [Cell, Cell];
  const bad = [whole, again].find((cell) => !hasFacts(cell));
  if (bad)
    throw new RunError(`Row ${row.id} can't run on ${target.version}. ${bad.error ?? `It ${describeSkip(row)}.`}`);
  const compared = comparedFacts(matrix, row, 'scripted');
  const unstable = changedFacts(whole, again, compared).map(({ fact }) => fact);
  const effectOf = (cell: Cell): Omit<KnobEffect, 'knob'> =>
    cell.error === null
      ? { changes: changedFacts(cell, whole, (fact) => compared(fact) && !unstable.includes(fact)) }
      : { changes: [{ fact: verdict, before: cell.status, after: whole.status }], error: cell.error };

  const knobs = knobsOf(row);
  const effects = (await without(knobs.map((knob) => [knob]))).map(effectOf);
  const idle = knobs.filter((_knob, index) => effects[index]?.changes.length === 0);
  const pairs = idle.flatMap((first, index) => idle.slice(index + 1).map((second): [Knob, Knob] => [first, second]));
  const pairEffects = (await without(pairs)).map(effectOf);
  const covers = pairs
    .map((pair, index) => ({ pair, changes: pairEffects[index]?.changes ?? [] }))
    .filter(({ changes }) => changes.length > 0);
  return {
    row: row.id,
    version: target.version,
    knobs: knobs.map(({ name }, index) => ({ knob: name, changes: [], ...effects[index] })),
    covers: covers.map(({ pair }) => [pair[0].name, pair[1].name]),
    coverChanges: covers.map(({ changes }) => changes),
    unstable,
    warnings: warningsOf(whole).map(({ message }) => message),
  };
}

function knobsOf({ settings, flags, env, plugins }: Row): Knob[] {
  const setFlags = Object.keys(flags).filter((name) => flags[name] !== false);
  return [
    ...leavesOf(settings).map(settingKnob),
    ...setFlags.map((name) => entryKnob('flags', name)),
    ...Object.keys(env).map((name) => entryKnob('env', name)),
    ...plugins.map(pluginKnob),
  ];
}

const settingKnob = ({ path }: Leaf): Knob => ({
  name: `settings.${path.join('.')}`,
  remove: (row) => ({
    ...row,
    settings: fromLeaves(leavesOf(row.settings).filter((leaf) => !isSameJson(leaf.path, path))),
  }),
});

const entryKnob = (key: 'flags' | 'env', name: string): Knob => ({
  name: `${key}.${name}`,
  remove: (row) => ({ ...row, [key]: filterMap(row[key], (other) => other !== name) }),
});

const pluginKnob = (plugin: Row['plugins'][number]): Knob => ({
  name: `plugins.${sourceName(plugin)}`,
  remove: (row) => ({ ...row, plugins: row.plugins.filter((other) => other !== plugin) }),
});
