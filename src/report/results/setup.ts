import path from 'node:path';
import type { Row } from '../../core/row.js';
import { blankRow, sourceName } from '../../core/row.js';
import type { Harness } from '../../harness/harness.js';
import type { Matrix } from '../../matrix/matrix.js';
import { digestOf, type Json, leavesOf } from '../../support/json.js';
import { plural } from '../../support/text.js';
import { describeGoal } from '../guard/words.js';
import { abridge } from './values.js';

/** One thing that a row sets. Two with the same key and value are the same thing. */
interface SetupItem {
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
export function describeSetups({ harness, base, rows: all }: Matrix, rows: Row[]): Setups {
  const items = new Map(all.map((row) => [row.id, itemsOf(row, harness)]));
  const has = (list: SetupItem[], { key, value }: SetupItem) =>
    list.some((other) => other.key === key && other.value === value);
  const lists = rows.map(({ id }) => items.get(id) ?? []);
  const common = (lists[0] ?? []).filter((item) => lists.every((list) => has(list, item)));
  const defaults = itemsOf(base, harness).filter((item) => !has(common, item) && lists.some((list) => has(list, item)));
  const shared = rows.length > 1 ? [...defaults, ...common] : [];
  const shown = new Map(rows.map((row) => [row.id, row]));
  return {
    shared: shared.map(({ text }) => text),
    of(row) {
      const own = items.get(row.id) ?? [];
      const parent = row.extends === undefined ? undefined : shown.get(row.extends);
      const reference = (parent && items.get(parent.id)) ?? shared;
      const added = own.filter((item) => !has(reference, item)).map(({ text }) => text);
      const removed = reference.filter(({ key }) => key !== 'prompt' && own.every((item) => item.key !== key));
      const difference = [...added, ...removed.map(({ key }) => `without ${key}`)].join('; ');
      const tools = row.tools === undefined ? 'default' : row.tools.join(', ') || 'none';
      if (!parent) return { tools, settings: difference || 'none' };
      return { tools, settings: difference ? `${parent.id} + ${difference}` : `as ${parent.id}` };
    },
  };
}

function itemsOf(row: Row, harness: Harness): SetupItem[] {
  const item = (key: string, value: unknown, text = key): SetupItem => ({ key, value: digestOf(value), text });
  const valued = (key: string, value: Json, joint: string) => {
    const written = typeof value === 'string' ? value || '""' : JSON.stringify(value);
    return item(key, value, written.length > 48 ? `${key}${joint}…` : `${key}${joint}${written}`);
  };
  const unlessBlank = <Key extends 'model' | 'cwd'>(key: Key) =>
    [undefined, key === 'model' ? harness.launch.defaultModel : blankRow.cwd].includes(row[key] || undefined)
      ? []
      : valued(key, row[key] ?? '', ' ');
  // A scripted model doesn't read its prompt, so there only a command or a second prompt makes a difference.
  const promptMatters = row.prompt.length > 1 || row.prompt.some((prompt) => prompt.startsWith('/'));
  const prompts = row.prompt.map((prompt) => JSON.stringify(abridge(prompt, 40))).join(', ');
  const guards = Object.entries(row.guards);
  return [
    row.model === false ? item('model', false, 'no --model') : unlessBlank('model'),
    row.repo ? item('repo', row.repo, `repo ${path.basename(row.repo.files.location)}`) : [],
    row.trusted && !row.interactive ? item('trusted', true) : [],
    row.interactive ? item('interactive', true) : [],
    row.approve === undefined ? [] : valued('approve', row.approve, ': '),
    Object.entries(row.flags).flatMap(([name, value]) =>
      value === false ? [] : value === true ? item(`--${name}`, value) : valued(`--${name}`, value, ' '),
    ),
    row.args.length > 0 ? valued('args', row.args.join(' '), ' ') : [],
    leavesOf(row.settings).map(({ path, value }) => valued(path.join(': '), value, ': ')),
    row.managedSettings ? item('managed settings', true) : [],
    leavesOf(row.managedSettings ?? {}).map(({ path, value }) => valued(`managed ${path.join(': ')}`, value, ': ')),
    Object.entries(row.env).map(([name, value]) => valued(name, value, '=')),
    row.plugins.map((plugin) => item(`plugin ${sourceName(plugin)}`, plugin)),
    row.instructions.length > 0
      ? item(
          'instructions',
          row.instructions,
          `instructions from ${row.instructions.length === 1 ? '1 file' : `${row.instructions.length} files`}`,
        )
      : [],
    Object.entries(row.files).map(([file, entry]) => item(`file ${file}`, entry)),
    row.setup.map((command) =>
      item(`setup ${JSON.stringify(abridge(command.trim().replace(/\s+/g, ' '), 40))}`, command),
    ),
    unlessBlank('cwd'),
    guards.length > 3
      ? item('guards', row.guards, `${guards.length} guards`)
      : guards.map(([name, goal]) => item(`guard ${name}`, goal, `guard ${name}: ${abridge(describeGoal(goal), 48)}`)),
    row.earlier ? item('earlier', row.earlier, `after ${plural(row.earlier.length, 'earlier session')}`) : [],
    promptMatters ? item('prompt', row.prompt, `prompt ${prompts}`) : [],
  ].flat();
}
