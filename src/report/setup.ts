import type { Matrix, Row } from '../matrix/model.js';
import { blankRow } from '../matrix/resolve.js';
import { sourceName } from '../matrix/sources.js';
import { digestOf, type Json, leavesOf } from '../support/json.js';
import { abridge } from './values.js';

/** One thing that a row sets. Two with the same key and value are the same thing. */
interface Knob {
  key: string;
  value: string;
  text: string;
}

export interface Setups {
  /** What rows have unless they say otherwise. */
  shared: string[];
  of(row: Row): { tools: string; settings: string };
}

/** Says what all rows share once, and of each row only what makes it different. */
export function describeSetups({ base, rows: all }: Matrix, rows: Row[]): Setups {
  const knobs = new Map(all.map((row) => [row.id, knobsOf(row)]));
  const has = (list: Knob[], { key, value }: Knob) => list.some((other) => other.key === key && other.value === value);
  const lists = rows.map(({ id }) => knobs.get(id) ?? []);
  const common = (lists[0] ?? []).filter((knob) => lists.every((list) => has(list, knob)));
  const defaults = knobsOf(base).filter((knob) => !has(common, knob) && lists.some((list) => has(list, knob)));
  const shared = rows.length > 1 ? [...defaults, ...common] : [];
  const shown = new Map(rows.map((row) => [row.id, row]));
  return {
    shared: shared.map(({ text }) => text),
    of(row) {
      const own = knobs.get(row.id) ?? [];
      const parent = row.extends === undefined ? undefined : shown.get(row.extends);
      const reference = (parent && knobs.get(parent.id)) ?? shared;
      const added = own.filter((knob) => !has(reference, knob)).map(({ text }) => text);
      const removed = reference.filter(({ key }) => key !== 'prompt' && own.every((knob) => knob.key !== key));
      const difference = [...added, ...removed.map(({ key }) => `without ${key}`)].join('; ');
      const tools = row.tools === undefined ? 'default' : row.tools.join(', ') || 'none';
      if (!parent) return { tools, settings: difference || 'none' };
      return { tools, settings: difference ? `${parent.id} + ${difference}` : `as ${parent.id}` };
    },
  };
}

function knobsOf(row: Row): Knob[] {
  const knob = (key: string, value: unknown, text = key): Knob => ({ key, value: digestOf(value), text });
  const valued = (key: string, value: Json, joint: string) => {
    const written = typeof value === 'string' ? value || '""' : JSON.stringify(value);
    return knob(key, value, written.length > 48 ? `${key}${joint}…` : `${key}${joint}${written}`);
  };
  const unlessBlank = <Key extends 'model' | 'cwd'>(key: Key) =>
    row[key] === blankRow[key] ? [] : valued(key, row[key], ' ');
  // A scripted model doesn't read its prompt, so there only a command or a second prompt makes a difference.
  const promptMatters = row.prompt.length > 1 || row.prompt.some((prompt) => prompt.startsWith('/'));
  const prompts = row.prompt.map((prompt) => JSON.stringify(abridge(prompt, 40))).join(', ');
  return [
    unlessBlank('model'),
    Object.entries(row.flags).flatMap(([name, value]) =>
      value === false ? [] : value === true ? knob(`--${name}`, value) : valued(`--${name}`, value, ' '),
    ),
    row.args.length > 0 ? valued('args', row.args.join(' '), ' ') : [],
    leavesOf(row.settings).map(({ path, value }) => valued(path.join(': '), value, ': ')),
    Object.entries(row.env).map(([name, value]) => valued(name, value, '=')),
    row.plugins.map((plugin) => knob(`plugin ${sourceName(plugin)}`, plugin)),
    row.instructions.length > 0
      ? knob(
          'instructions',
          row.instructions,
          `instructions from ${row.instructions.length === 1 ? '1 file' : `${row.instructions.length} files`}`,
        )
      : [],
    Object.entries(row.files).map(([file, entry]) => knob(`file ${file}`, entry)),
    row.setup.map((command) =>
      knob(`setup ${JSON.stringify(abridge(command.trim().replace(/\s+/g, ' '), 40))}`, command),
    ),
    unlessBlank('cwd'),
    promptMatters ? knob('prompt', row.prompt, `prompt ${prompts}`) : [],
  ].flat();
}
