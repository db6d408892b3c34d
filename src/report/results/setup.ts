import path from 'node:path';
import { blankRow, type Row, sourceName } from '../../core/row.js';
import type { Harness } from '../../harness/harness.js';
import type { Matrix } from '../../matrix/matrix.js';
import { digestOf, groupBy, type Json, type JsonObject, unique } from '../../support/json.js';
import { plural } from '../../support/text.js';
import { describeGoal } from '../guard/words.js';
import { holdsProgram, nameProgram, nameProgramsIn, settingsIn } from './programs.js';
import { abridge } from './values.js';

/** One thing that a row sets. Two items with the same key and digest are the same thing. */
interface SetupItem {
  key: string;
  digest: string;
  text: string;
}

export interface Setups {
  /** What rows have unless they say otherwise. */
  shared: string[];
  /** What sets a row apart from its parent, or else from what is shared. */
  settingsOf(row: Row): string;
}

/** Says what all rows share once, and of each row only what makes it different. */
export function describeSetups({ harness, base }: Matrix, rows: Row[]): Setups {
  const items = new Map(rows.map((row) => [row.id, itemsOf(row, harness)]));
  const lists = [...items.values()];
  const common = (lists[0] ?? []).filter((item) => lists.every((list) => has(list, item)));
  const defaults = itemsOf(base, harness).filter((item) => !has(common, item) && lists.some((list) => has(list, item)));
  const shared = rows.length > 1 ? [...defaults, ...common] : [];
  const textOf = numberVariants([...shared, ...lists.flat()]);
  return {
    shared: shared.map(textOf),
    settingsOf(row) {
      const own = items.get(row.id) ?? [];
      const inherited = row.extends === undefined ? undefined : items.get(row.extends);
      const reference = inherited ?? shared;
      const added = own.filter((item) => !has(reference, item)).map(textOf);
      const removed = reference.filter(({ key }) => key !== 'prompt' && own.every((item) => item.key !== key));
      const difference = [...added, ...removed.map(({ key }) => `without ${key}`)].join('; ');
      if (!inherited) return difference || 'none';
      return difference ? `${row.extends} + ${difference}` : `as ${row.extends}`;
    },
  };
}

const has = (list: SetupItem[], { key, digest }: SetupItem): boolean =>
  list.some((other) => other.key === key && other.digest === digest);

/** Items that read alike and differ, such as two hooks on one event, are told apart by a number. */
function numberVariants(items: SetupItem[]): (item: SetupItem) => string {
  const groups = [...groupBy(items, ({ text }) => text)];
  const variants = new Map(groups.map(([text, alike]) => [text, unique(alike.map(({ digest }) => digest))]));
  return ({ text, digest }) => {
    const digests = variants.get(text) ?? [];
    return digests.length > 1 ? `${text} (variant ${digests.indexOf(digest) + 1})` : text;
  };
}

function itemsOf(row: Row, harness: Harness): SetupItem[] {
  const { model, repo, approve, args, managedSettings, instructions, setup, cwd, earlier } = row;
  return [
    model === false ? item('model', false, 'no --model') : [],
    model && model !== harness.launch.defaultModel ? valueItem('model', ' ', model) : [],
    repo ? item('repo', repo, `repo ${path.basename(repo.files.location)}`) : [],
    row.trusted && !row.interactive ? item('trusted', true) : [],
    row.interactive ? item('interactive', true) : [],
    approve === undefined ? [] : valueItem('approve', ': ', approve),
    Object.entries(row.flags).flatMap(([name, value]) => (value === false ? [] : flagItem(`--${name}`, value))),
    args.length > 0 ? flagItem('args', args, args.join(' ')) : [],
    settingItems(row.settings, ''),
    managedSettings ? [item('managed settings', true), ...settingItems(managedSettings, 'managed ')] : [],
    Object.entries(row.env).map(([name, value]) =>
      holdsProgram(name, value) ? item(name, value) : valueItem(name, '=', value),
    ),
    row.plugins.map((plugin) => item(`plugin ${sourceName(plugin)}`, plugin)),
    instructions.length > 0
      ? item('instructions', instructions, `instructions from ${plural(instructions.length, 'file')}`)
      : [],
    Object.entries(row.files).map(([file, entry]) => item(`file ${file}`, entry)),
    setup.length > 0 ? item('setup', setup, plural(setup.length, 'setup command')) : [],
    cwd && cwd !== blankRow.cwd ? valueItem('cwd', ' ', cwd) : [],
    guardItems(row),
    earlier ? item('earlier', earlier, `after ${plural(earlier.length, 'earlier session')}`) : [],
    promptItems(row),
  ].flat();
}

const item = (key: string, value: unknown, text = key): SetupItem => ({ key, digest: digestOf(value), text });

const longestValue = 48;

function valueItem(key: string, joint: string, value: Json): SetupItem {
  const written = typeof value === 'string' ? value || '""' : JSON.stringify(value);
  return item(key, value, `${key}${joint}${written.length > longestValue ? '…' : written}`);
}

function flagItem(flag: string, value: Json, written = value): SetupItem {
  if (value === true) return item(flag, value);
  const programs = nameProgramsIn(value);
  if (programs) return item(flag, value, `${flag} with ${programs}`);
  return holdsProgram('', value) ? item(flag, value) : valueItem(flag, ' ', written);
}

const settingItems = (settings: JsonObject, prefix: string): SetupItem[] =>
  settingsIn(settings).map((setting) => {
    const key = prefix + setting.path.join(': ');
    const program = nameProgram(setting);
    return program ? item(key, setting.value, prefix + program) : valueItem(key, ': ', setting.value);
  });

function guardItems({ guards }: Row): SetupItem[] {
  const entries = Object.entries(guards);
  if (entries.length > 3) return [item('guards', guards, `${entries.length} guards`)];
  return entries.map(([name, goal]) =>
    item(`guard ${name}`, goal, `guard ${name}: ${abridge(describeGoal(goal), longestValue)}`),
  );
}

/** A scripted model doesn't read its prompt, so only a command or a second prompt makes a difference. */
function promptItems({ prompt: prompts }: Row): SetupItem[] {
  if (prompts.length <= 1 && !prompts.some((prompt) => prompt.startsWith('/'))) return [];
  return [item('prompt', prompts, `prompt ${prompts.map((prompt) => JSON.stringify(abridge(prompt, 40))).join(', ')}`)];
}
