import type { Edit, KeyPath } from '../../../../core/edit.js';
import { filterMap, groupBy, isMap, type Json, type JsonObject, mapAt } from '../../../../support/json.js';
import { isSlip } from '../../../../support/text.js';
import { valueAt } from '../../../shared/config/saved-json.js';

/** What Claude Code said of one value. `path` is joined by dots, and may go on to a key that is missing. */
interface Complaint {
  path: string;
  message: string;
}

/** A value of a settings file that Claude Code rejected. */
export interface BadValue {
  keys: KeyPath;
  complaints: [Complaint, ...Complaint[]];
  /** What its author must have meant, where the complaints leave one reading. */
  meant?: Json;
}

/** Groups complaints by value. A complaint about a list or map gives way to one about a value in it. */
export function badValuesIn(settings: JsonObject, complaints: Complaint[]): BadValue[] {
  const all = [...groupBy(complaints, ({ path }) => keysOf(settings, path).join('\n')).values()].map((own) => {
    const keys = keysOf(settings, own[0].path);
    const said = own.map(({ message }) => message).join('\n');
    return { keys, complaints: own, meant: meantValue(valueAt(settings, keys), keys, said) };
  });
  return all.filter(
    ({ keys }) => !all.some((other) => other.keys.length > keys.length && startsWith(other.keys, keys)),
  );
}

export const startsWith = (keys: KeyPath, start: KeyPath): boolean => start.every((key, index) => keys[index] === key);

/** The keys of a dotted path, as far as they are there. A key may have dots of its own. */
function keysOf(value: Json | undefined, path: string): KeyPath {
  if (typeof value !== 'object' || value === null) return [];
  const [name] = Object.keys(value)
    .filter((key) => `${path}.`.startsWith(`${key}.`))
    .sort((a, b) => b.length - a.length);
  if (name === undefined) return [];
  return [Array.isArray(value) ? Number(name) : name, ...keysOf(valueAt(value, [name]), path.slice(name.length + 1))];
}

const listsOfTexts = /^(permissions|sandbox|\w+McpjsonServers|claudeMdExcludes|companyAnnouncements|availableModels)$/;

const isTexts = (value: Json | undefined): value is string[] =>
  Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === 'string');

function meantValue(value: Json | undefined, keys: KeyPath, said: string): Json | undefined {
  const shaped = meantShape(value, keys);
  if (shaped !== undefined || typeof value !== 'string') return shaped;
  if (/expected number/i.test(said)) return /^\d+$/.test(value) ? Number(value) : undefined;
  if (/expected boolean/i.test(said)) return /^(true|false)$/i.test(value) ? /true/i.test(value) : undefined;
  if (/expected array/i.test(said) && listsOfTexts.test(String(keys[0])))
    return /^$|,/.test(value.replace(/\([^)]*\)/g, '()')) ? undefined : [value];
  const choices = [...(/Expected (?:one of: |(?='))(.*)/.exec(said)?.[1] ?? '').matchAll(/["']([\w-]+)["']/g)];
  const near = choices.flatMap(([, choice = '']) => (choice !== value && isSlip(value, choice) ? choice : []));
  return near.length === 1 ? near[0] : undefined;
}

/** Mends a hook, status line or list of plugins in which the author left out a level. */
function meantShape(value: Json | undefined, keys: KeyPath): Json | undefined {
  const place = keys.map((key, index) => (typeof key === 'number' || (index === 1 && keys[0] === 'hooks') ? '*' : key));
  switch (place.join('.')) {
    case 'statusLine':
    case 'hooks.*.*.hooks.*':
      return commandEntry(value);
    case 'hooks.*.*.hooks':
      return listOf(isMap(value) && value.type ? value : commandEntry(value));
    case 'hooks.*.*':
      return hookGroup(value);
    case 'hooks.*':
      return listOf(isMap(value) && Array.isArray(value.hooks) ? value : hookGroup(value));
    case 'hooks.*.*.matcher':
      return isTexts(value) ? value.join('|') : undefined;
    case 'enabledPlugins':
      return isTexts(value) ? Object.fromEntries(value.map((id) => [id, true])) : undefined;
    default:
      return undefined;
  }
}

/** Makes a stand-in for a bad hook whose meaning is unclear, so that the hooks after it keep their indexes. */
export function hookStandIn(value: Json | undefined, keys: KeyPath): Json | undefined {
  const { matcher, command } = mapAt(value);
  const hook = { type: 'command', command: typeof command === 'string' ? command : emptyCommand };
  if (keys[0] !== 'hooks' || typeof keys.at(-1) !== 'number') return undefined;
  if (keys.length === 5) return hook;
  return keys.length === 3 ? { ...(typeof matcher === 'string' && { matcher }), hooks: [hook] } : undefined;
}

export const emptyCommand = 'true';

const listOf = (item: Json | undefined): Json | undefined => (item === undefined ? undefined : [item]);

function commandEntry(value: Json | undefined): JsonObject | undefined {
  if (typeof value === 'string') return value === '' ? undefined : { type: 'command', command: value };
  return isMap(value) && typeof value.command === 'string' && !('type' in value)
    ? { type: 'command', ...value }
    : undefined;
}

function hookGroup(value: Json | undefined): JsonObject | undefined {
  if (!isMap(value))
    return typeof value === 'string' && value !== '' ? { hooks: [{ ...commandEntry(value) }] } : undefined;
  const hook = filterMap(value, (key) => key !== 'matcher');
  // Any other key, such as `pattern`, may be a condition that the hook would lose.
  const isPlain = Object.keys(hook).every((key) => /^(type|command|timeout|async|statusMessage|if)$/.test(key));
  if (typeof hook.command !== 'string' || !isPlain) return undefined;
  return { ...filterMap(value, (key) => key === 'matcher'), hooks: [{ type: 'command', ...hook }] };
}

/** The edit that writes what was meant. */
export function editsFor(file: string, settings: JsonObject, { keys, meant }: BadValue): Edit[] | undefined {
  if (meant === undefined) return undefined;
  const written = valueAt(settings, keys);
  const onlyGainsType = isMap(written) && isMap(meant) && Object.keys(written).every((key) => key in meant);
  return onlyGainsType && meant.type
    ? [{ file, kind: 'set', path: [...keys, 'type'], value: meant.type }]
    : [{ file, kind: 'set', path: keys, value: meant }];
}
