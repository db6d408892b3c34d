import semver from 'semver';
import type { Conditions, Item, Matcher } from '../core/fact.js';
import type { ExpectLayer, FileEntry, Matchers, Row, Source, Step, Turn } from '../core/row.js';
import { pluginPath } from '../core/row.js';
import { describeUnknownFact, isFact, isNumber } from '../facts/catalogue.js';
import type { Harness } from '../harness/harness.js';
import { messageOf } from '../support/errors.js';
import { isMap, type Json, type JsonObject } from '../support/json.js';
import type { Spot } from './document.js';
import { pathInCell, type Sources } from './sources.js';

type Keys = Omit<Row, 'id' | 'expectations'>;

/** The row keys of one place in the file. `null`, as a key's value or an entry's, removes what came before. */
export interface Layer {
  spot: Spot;
  keys: { [Key in keyof Keys]?: unknown };
  expectations: ExpectLayer;
}

export interface Context {
  harness: Harness;
  sources: Sources;
}

/** Reads row keys whose shape has been validated. */
export function readLayer(spot: Spot, context: Context): Layer {
  const keys: Layer['keys'] = {};
  for (const [name, value] of spot.entries) {
    if (!Object.hasOwn(readers, name)) continue;
    const key = name as keyof Keys;
    keys[key] = value.value === null ? null : readers[key](value, context);
  }
  const overrides = spot.get('skillOverrides')?.value;
  if (overrides !== undefined) keys.settings = foldOverrides(keys.settings, overrides);

  const read = <T>(key: string, reader: (value: Spot) => T, absent: T) => {
    const value = spot.get(key);
    return value === undefined ? absent : value.value === null ? null : reader(value);
  };
  const expectations: ExpectLayer = {
    expect: read('expect', readMatchers, {}),
    expectOn: read(
      'expectOn',
      (ranges) => ranges.entries.map(([, value, key]) => [readRange(key), readMatchers(value)]),
      [],
    ),
    expectLive: read('expectLive', readMatchers, {}),
  };
  return { spot, keys, expectations };
}

const text = (spot: Spot): string => spot.text;
const texts = (spot: Spot): string[] => spot.items.map(text);
const filled = (spot: Spot): string => (spot.text.trim() ? spot.text : spot.fail("this can't be empty."));

const readers: { [Key in keyof Keys]-?: (spot: Spot, context: Context) => unknown } = {
  extends: text,
  note: text,
  model: filled,
  prompt: (spot) =>
    spot.items.length > 0 ? spot.items.map(filled) : spot.fail('a session needs at least one prompt.'),
  tools: (spot) =>
    texts(spot)
      .flatMap((names) => names.split(',').map((name) => name.trim()))
      .filter(Boolean),
  settings: (spot) => spot.value,
  env: (spot) => readEntries(spot, readVariable, text),
  flags: (spot, { harness }) => readEntries(spot, (key) => readFlag(key, harness), readFlagValue),
  args: texts,
  plugins: readPlugins,
  instructions: (spot, { sources }) => spot.items.map((item) => sources.instruction(item)),
  files: (spot, { sources }) => readEntries(spot, readFilePath, (entry) => readFile(entry, sources)),
  setup: texts,
  cwd: pathInCell,
  script: readScript,
  sweep: (spot) => spot.value,
  children: (spot, context) => readEntries(spot, readChildMarker, (script) => readScript(script, context)),
  markers: (spot) => spot.items.map(filled),
  extract: (spot) =>
    readEntries(spot, filled, (entry) => ({
      from: pathInCell(entry.get('from') ?? entry),
      match: readRegex(entry.get('match') ?? entry),
    })),
  requires: readRange,
  timeout: (spot) => spot.value,
};

function readEntries<T>(
  spot: Spot,
  readKey: (key: Spot) => string,
  read: (value: Spot) => T,
): Record<string, T | null> {
  const entries = new Map<string, T | null>();
  for (const [, value, key] of spot.entries) {
    const name = readKey(key);
    if (entries.has(name)) key.fail(`duplicate key: "${name}" is given twice here, spelt in two ways.`);
    entries.set(name, value.value === null ? null : read(value));
  }
  return Object.fromEntries(entries);
}

function foldOverrides(settings: unknown, overrides: Json): JsonObject {
  const own = isMap(settings) ? settings : {};
  const both = isMap(own.skillOverrides) && isMap(overrides) ? { ...own.skillOverrides, ...overrides } : overrides;
  return { ...own, skillOverrides: both };
}

const readVariable = (key: Spot): string =>
  /^[^=\0]+$/.test(key.text) ? key.text : key.fail(`"${key.text}" is no variable name. Write NAME: value.`);

const readChildMarker = (key: Spot): string =>
  /^[\w-]+$/.test(key.text) ? key.text : key.fail('a brief marker holds only letters, digits, "_" and "-".');

const readFilePath = (key: Spot): string =>
  pathInCell(key) === '.' ? key.fail('a file needs a name.') : pathInCell(key);

function readFlag(key: Spot, harness: Harness): string {
  const name = key.text.replace(/^-+/, '');
  if (name.length === 1 || /^-\w\w$/.test(key.text)) key.fail(`flags takes long flags. Put ${key.text} in args.`);
  if (!/^\w[\w.-]*$/.test(name))
    key.fail(`"${key.text}" is no flag name. Write the flag as the key and its value after ": ".`);
  if (harness.ownFlags.includes(name)) key.fail(`probe sets --${name} itself, to drive and observe the session.`);
  return name;
}

function readFlagValue(spot: Spot): Json {
  if (Array.isArray(spot.value)) return spot.items.map(readFlagValue);
  return typeof spot.value === 'number' ? spot.text : spot.value;
}

function readPlugins(spot: Spot, { sources }: Context): Source[] {
  const places = new Set<string>();
  return spot.items.map((item) => {
    const plugin = sources.plugin(item);
    if (places.has(pluginPath(plugin))) item.fail(`two plugins would both be at ${pluginPath(plugin)}. Rename one.`);
    places.add(pluginPath(plugin));
    return plugin;
  });
}

function readFile(spot: Spot, sources: Sources): FileEntry {
  if (typeof spot.value !== 'object') return { text: spot.text };
  const [from, link] = [spot.get('from'), spot.get('link')];
  if (from && spot.fields.size === 1) return { from: sources.copy(from) };
  if (link && spot.fields.size === 1) return { link: filled(link) };
  return { text: `${JSON.stringify(spot.value, null, 2)}\n` };
}

function readScript(spot: Spot, { harness }: Context): Turn[] {
  return spot.items.map((turn) => {
    const steps = turn.items.flatMap((step) => readStep(step, harness));
    return steps.length > 0 ? steps : turn.fail('a turn needs at least one step.');
  });
}

function readStep(step: Spot, harness: Harness): Step[] {
  const [tool, skill, say, input] = ['tool', 'skill', 'say', 'input'].map((key) => step.get(key));
  if ([tool, skill, say].filter(Boolean).length !== 1 || (input && !tool)) {
    step.fail('a step is one of {tool, input}, {skill} and {say}. For several in one turn, write a list of steps.');
  }
  if (tool) return [{ tool: filled(tool), input: isMap(input?.value) ? input.value : {} }];
  if (!skill) return [{ say: say?.text ?? '' }];
  if (!harness.skillCall)
    step.fail(`${harness.title} has no skill call. Its model reads a skill's file: script that with {tool, input}.`);
  return texts(skill).map((name) => ({ skill: name }));
}

function readMatchers(spot: Spot): Matchers {
  const readFact = (key: Spot) => (isFact(key.text) ? key.text : key.fail(describeUnknownFact(key.text)));
  for (const [fact, matcher] of spot.entries) {
    const count = isNumber(fact) ? matcher.get('count') : undefined;
    count?.fail(`${fact} is a number, and count is for a list or a text. Write the number itself.`);
  }
  return readEntries(spot, readFact, readMatcher);
}

function readMatcher(spot: Spot): Matcher {
  if (!isMap(spot.value)) return readLiteral(spot);
  if (spot.fields.size === 0) spot.fail('an empty matcher checks nothing. Write a value, or {observed: true}.');
  if (spot.value.observed === false && spot.fields.size > 1)
    spot.fail('{observed: false} goes with no other condition.');
  const conditions = spot.entries.map(([name, value]) => {
    if (name === 'matches') return [name, readRegex(value)];
    return [name, ['includes', 'excludes', 'only'].includes(name) ? readLiteral(value) : value.value];
  });
  return Object.fromEntries(conditions) as Conditions;
}

// A number that YAML would respell, like 1.10 or 007, was meant as text.
function readLiteral(spot: Spot): Item | Item[] {
  if (Array.isArray(spot.value)) return spot.items.flatMap(readLiteral);
  return typeof spot.value === 'number' && String(spot.value) !== spot.text ? spot.text : (spot.value as Item);
}

function readRegex(spot: Spot): string {
  try {
    new RegExp(spot.text);
  } catch (error) {
    spot.fail(`${messageOf(error)}.`);
  }
  return spot.text;
}

function readRange(spot: Spot): string {
  rejectNumber(spot);
  const valid = spot.text.trim() !== '' && semver.validRange(spot.text) !== null;
  return valid ? spot.text : spot.fail(`"${spot.text}" is no semver range. Write one like ">=2.1.248", in quotes.`);
}

export function rejectNumber(spot: Spot): void {
  if (typeof spot.value !== 'number') return;
  spot.fail(
    `YAML reads the version ${spot.text} as a number. Write all three parts, or "${spot.text}" in quotes for every ${spot.text}.x.`,
  );
}
