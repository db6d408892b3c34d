import type { Setting } from '../../../core/guard.js';
import { unique } from '../../../support/json.js';
import { lineAt } from '../../shared/config/lines.js';

/** One prefix of a `prefix_rule`. `keys` holds the rule's index in its file. */
export interface PrefixRule extends Setting {
  prefix: string[];
  decision: string;
}

const token = /#.*|"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\w+|\S/g;
const isString = (word: string): boolean => /^["']./s.test(word);
const unquote = (word: string): string => word.slice(1, -1).replace(/\\(.)/g, '$1');

/** A rules file is a Starlark program. Only the rules whose pattern is written out in strings are read. */
export function prefixRulesIn(text: string, source: string): PrefixRule[] {
  const words = (text.match(token) ?? []).filter((word) => !word.startsWith('#'));
  const starts = words.flatMap((word, index) => (word === 'prefix_rule' && words[index + 1] === '(' ? index : []));
  return starts.flatMap((start, place) => {
    const call = words.slice(start + 2, words.indexOf(')', start));
    const wordsAfter = (name: string) => (call.includes(name) ? call.slice(call.indexOf(name) + 2) : undefined);
    const [written = ''] = wordsAfter('decision') ?? ['"allow"'];
    const choices = readPattern(wordsAfter('pattern') ?? call);
    if (!choices || !isString(written)) return [];
    const decision = unquote(written);
    const pattern = choices.map((choice) => (choice.length === 1 ? choice[0] : choice));
    const quoted = `prefix_rule(pattern=${JSON.stringify(pattern).replaceAll('","', '", "')}, decision="${decision}")`;
    return prefixesOf(choices).map((prefix) => ({ source, keys: [place], text: quoted, prefix, decision }));
  });
}

/** Where in the text each rule starts. */
export function ruleStarts(text: string): number[] {
  const words = [...text.matchAll(token)].filter(([word]) => !word.startsWith('#'));
  return words.flatMap((word, at) => (word[0] === 'prefix_rule' && words[at + 1]?.[0] === '(' ? word.index : []));
}

export const ruleLineOf = (text: string, { keys: [index] }: Pick<Setting, 'keys'>): number =>
  lineAt(text, ruleStarts(text)[Number(index)]);

/** Counts the calls of `prefix_rule` behind some rules, since a call with alternatives gives several. */
export const countCalls = (rules: PrefixRule[]): number => unique(rules.map(({ keys }) => keys[0])).length;

/** Lists the alternatives for each word of a pattern. `undefined` if the pattern is computed. */
function readPattern([opening, ...words]: string[]): string[][] | undefined {
  if (opening !== '[') return undefined;
  const choices: string[][] = [];
  let isInner = false;
  for (const word of words.filter((other) => other !== ',')) {
    if (word === ']' && !isInner) return choices.length > 0 ? choices : undefined;
    if (word === '[' || word === ']') isInner = word === '[';
    else if (!isString(word)) return undefined;
    if (word === '[' || !(isInner || word === ']')) choices.push([]);
    if (isString(word)) choices.at(-1)?.push(unquote(word));
  }
  return undefined;
}

const mostPrefixes = 1000;

const prefixesOf = (choices: string[][]): string[][] =>
  choices.reduce<string[][]>(
    (prefixes, choice) => prefixes.flatMap((prefix) => choice.map((word) => [...prefix, word])).slice(0, mostPrefixes),
    [[]],
  );
