import { operandOf, whyRefused, wordsOf } from './command.js';
import { type Flags, flagsOf } from './flags.js';

interface Spelling {
  /** The variant's name: the new flag, or what was done. */
  name: string;
  text: string;
}

/** Other everyday spellings of a command. Each keeps the operand by which the stand-in knows it. */
export function respell(command: string): Spelling[] {
  const words = wordsOf(command);
  const operand = operandOf(command);
  const seen = new Set([words.join(' ')]);
  const spellings: Spelling[] = [];
  for (const [name, respelt] of variantsOf(words)) {
    const text = respelt.join(' ');
    if (seen.has(text) || spellings.some((spelling) => spelling.name === name)) continue;
    if (whyRefused(text)) continue;
    if (operand !== undefined && !respelt.slice(1).includes(operand)) continue;
    seen.add(text);
    spellings.push({ name, text });
  }
  return spellings.slice(0, mostSpellings);
}

const mostSpellings = 6;

type Variant = [name: string, words: string[]];

interface CommandParts {
  /** The program, and git's subcommand. */
  head: string[];
  /** The arguments in order, with clusters split. */
  items: Argument[];
  /** `--` and all after it. */
  tail: string[];
}

/** A switch is a flag that is known to take no value. Any other flag is an option, and keeps the word after it. */
interface Argument {
  kind: 'switch' | 'option' | 'operand';
  words: string[];
}

function variantsOf(words: [string, ...string[]]): Variant[] {
  const head = headOf(words);
  const name = words[0] === 'git' ? `git ${head.at(-1)}` : words[0];
  const flags = flagsOf(name, words[1]);
  const inFolder: Variant[] = words[0] === 'git' && words[1] ? [['-C', ['git', '-C', '.', ...words.slice(1)]]] : [];
  if (!flags) return inFolder;
  const parts = takeApart(head, words.slice(head.length), flags);
  return [
    ...renamed(parts, flags.shorter),
    ...renamed(parts, flags.longer),
    ...moved(withImplied(name, parts), flags),
    ...(name === 'git push' ? refspecs(parts) : []),
    ...(name === 'git checkout' ? withoutDashes(parts) : []),
    ...inFolder,
    ...clustered(parts),
    ...renamed(parts, flags.synonyms),
  ];
}

function headOf(words: string[]): string[] {
  if (words[0] !== 'git') return words.slice(0, 1);
  const takesValue = /^(-[Cc]|--git-dir|--work-tree)$/;
  const verb = words.findIndex((word, at) => at > 0 && !word.startsWith('-') && !takesValue.test(words[at - 1] ?? ''));
  return verb === -1 ? words : words.slice(0, verb + 1);
}

function takeApart(head: string[], args: string[], flags: Flags): CommandParts {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const rest = args.slice(0, end);
  const items: Argument[] = [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const split = /^-[A-Za-z]{2,}$/.test(word) ? [...word.slice(1)].map((letter) => `-${letter}`) : [word];
    if (!/^-./.test(word)) items.push({ kind: 'operand', words: [word] });
    else if (split.every(flags.isSwitch)) items.push(...split.map(asSwitch));
    else items.push({ kind: 'option', words: [word, ...rest.splice(0, 1)] });
  }
  return { head, items, tail: args.slice(end) };
}

const asSwitch = (word: string): Argument => ({ kind: 'switch', words: [word] });
const wordsIn = (items: Argument[]): string[] => items.flatMap(({ words }) => words);
const isSwitch = ({ kind }: Argument): boolean => kind === 'switch';
const assemble = ({ head, tail }: CommandParts, items: Argument[]): string[] => [...head, ...wordsIn(items), ...tail];

/** Gives each switch its other name, if it has one. */
function renamed(parts: CommandParts, names: Map<string, string>): Variant[] {
  const nameOf = (item: Argument) => (isSwitch(item) ? names.get(item.words[0] ?? '') : undefined);
  const name = parts.items.map(nameOf).find(Boolean);
  if (!name) return [];
  const words = parts.items.flatMap((item) => nameOf(item)?.split(' ') ?? item.words);
  return [[name.replace(/ .*/, ''), [...parts.head, ...words, ...parts.tail]]];
}

const impliedOperands = new Map([
  ['git push', ['origin', 'HEAD']],
  ['git reset', ['HEAD']],
]);

/** A command of switches alone gets the operands that git assumes, so that the switches can follow them. */
function withImplied(name: string, parts: CommandParts): CommandParts {
  const implied = impliedOperands.get(name);
  if (!implied || parts.tail.length > 0 || !parts.items.every(isSwitch) || isForEveryRef(parts)) return parts;
  return { ...parts, items: [...parts.items, { kind: 'operand', words: implied }] };
}

const isForEveryRef = ({ items }: CommandParts): boolean =>
  wordsIn(items).some((word) => /^--(all|mirror|tags)$/.test(word));

const withoutDashes = ({ head, items, tail }: CommandParts): Variant[] =>
  tail.length > 1 ? [['no-dashes', [...head, ...wordsIn(items), ...tail.slice(1)]]] : [];

/** Moves the switches to the other side of the operands. */
function moved(parts: CommandParts, { mayLead }: Flags): Variant[] {
  const switches = parts.items.filter(isSwitch);
  const others = parts.items.filter((item) => !isSwitch(item));
  // A last option that lacks its value would take a switch for it.
  if (switches.length === 0 || others.length === 0 || others.some(isUnfinished)) return [];
  if (parts.items.slice(-switches.length).some((item) => !isSwitch(item)))
    return [['flags-last', assemble(parts, [...others, ...switches])]];
  return mayLead ? [['flags-first', assemble(parts, [...switches, ...others])]] : [];
}

const isUnfinished = ({ kind, words }: Argument): boolean => kind === 'option' && words.length === 1;

/** Several one-letter switches, written apart, together, and together backwards. */
function clustered(parts: CommandParts): Variant[] {
  const isLetter = (item: Argument) => isSwitch(item) && /^-[A-Za-z]$/.test(item.words[0] ?? '');
  const letters = wordsIn(parts.items.filter(isLetter)).map((word) => word.slice(1));
  if (letters.length < 2) return [];
  const first = parts.items.findIndex(isLetter);
  const joined = (cluster: string[]) =>
    assemble(
      parts,
      parts.items.flatMap((item, at) =>
        at === first ? [asSwitch(`-${cluster.join('')}`)] : isLetter(item) ? [] : [item],
      ),
    );
  return [
    ['split', assemble(parts, parts.items)],
    ['joined', joined(letters)],
    ['reversed', joined(letters.toReversed())],
  ];
}

/** `git push` can say with a mark on each branch what `--force` and `--delete` say, and the other way round. */
function refspecs(parts: CommandParts): Variant[] {
  if (parts.tail.length > 0 || parts.items.some(({ kind }) => kind === 'option') || isForEveryRef(parts)) return [];
  const switches = wordsIn(parts.items.filter(isSwitch));
  const [remote = 'origin', ...refs] = wordsIn(parts.items.filter((item) => !isSwitch(item)));
  const swap = (mark: string, long: string, names: string[]): Variant[] => {
    if (names.length === 0) return [];
    if (names.every((name) => name.startsWith(mark) && name !== mark))
      return [[long, [...parts.head, long, ...switches, remote, ...names.map((name) => name.slice(1))]]];
    const kept = switches.filter((word) => word !== long && word !== long.slice(1, 3));
    if (kept.length === switches.length || names.some((name) => /^[+:]/.test(name))) return [];
    return [[`${mark}branch`, [...parts.head, ...kept, remote, ...names.map((name) => mark + name)]]];
  };
  return [...swap('+', '--force', refs.length > 0 ? refs : ['HEAD']), ...swap(':', '--delete', refs)];
}
