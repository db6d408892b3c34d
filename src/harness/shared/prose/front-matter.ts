import { parseDocument } from 'yaml';
import type { Edit } from '../../../core/edit.js';
import { attempt } from '../../../support/errors.js';
import { isMap, type JsonObject } from '../../../support/json.js';
import { escapeRegex } from '../../../support/text.js';

export interface FrontMatter {
  /** The values that the author meant, even if the YAML is invalid or doesn't open the file. */
  values: JsonObject;
  lineOf(key: string): number;
}

export function readFrontMatter(text: string): FrontMatter {
  const lines = text.replace(/\r\n?/g, '\n');
  const source = /^\s*---[ \t]*\n(.*?)(?:\n---|$)/s.exec(lines)?.[1] ?? '';
  const loose = () => [
    ...[...source.matchAll(/^([\w-]+): +["']?(.*?)["']?\s*$/gm)].map(([, key, written]) => [key, written]),
    ...[...source.matchAll(/^([\w-]+):(?: +[|>][-+]?)? *(?:\n+[ \t-].*)+/gm)].map(([block, key = '']) => [
      key,
      parsedMap(block)?.[key] ?? [...block.matchAll(/^\s*- +["']?(.*?)["']? *$/gm)].map(([, item]) => item),
    ]),
  ];
  return {
    values: parsedMap(source) ?? Object.fromEntries(loose()),
    lineOf: (key) => lines.split('\n').findIndex((line) => line.startsWith(`${key}:`)) + 1 || 1,
  };
}

function parsedMap(source: string): JsonObject | undefined {
  const document = parseDocument(source, { uniqueKeys: false, logLevel: 'silent' });
  if (document.errors.length > 0) return undefined;
  // An alias with no anchor throws, as in `paths: *.rs`.
  const parsed = attempt((): unknown => document.toJS());
  return isMap(parsed) ? parsed : undefined;
}

/** The keys of a skill's front matter that Claude Code, Codex, pi, Copilot, Cursor or the Agent Skills format reads. */
export const skillKeysInUse = [
  ...['name', 'description', 'license', 'compatibility', 'metadata', 'allowed-tools', 'disallowed-tools'],
  ...['when_to_use', 'argument-hint', 'arguments', 'disable-model-invocation', 'user-invocable', 'version'],
  ...['model', 'effort', 'context', 'agent', 'background', 'hooks', 'paths', 'shell', 'disallowedTools'],
];

/** Whether a key is meant to tell the model when to use a skill. Keys such as `author` are not. */
export const isSteeringKey = (key: string): boolean =>
  !skillKeysInUse.includes(key) &&
  /^((auto|activation|file|prompt)?(triggers?|activat(es?|ion)|invoke)(on|when|phrases|words|keywords|patterns|conditions|triggers|rules)?|(use)?when(tonot|notto|to)?(use)?|globs?|appl(y|ies)to|filepatterns?|alwaysapply)$/.test(
    key.toLowerCase().replace(/[-_ ]/g, ''),
  );

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);

/** A key's value as it is written, if that is on one line and is no block. */
function writtenValue(text: string, key: string): string | undefined {
  const [line = '', next = ''] = linesOf(text).slice(readFrontMatter(text).lineOf(key) - 1);
  const value = line.startsWith(`${key}:`) ? line.slice(key.length + 1).trim() : '';
  return /^([|>][-+\d]*)?$/.test(value) || /^\s+\S/.test(next) ? undefined : value;
}

const inQuotes = (value: string): string => (/["\\]/.test(value) ? `'${value.replaceAll("'", "''")}'` : `"${value}"`);

/** The edit that puts a key's one-line value in quotes. There is none if it is unclear which quotes are part of the text. */
export function quoteValue(file: string, text: string, key: string): Edit[] | undefined {
  const value = writtenValue(text, key);
  if (value === undefined) return undefined;
  const isQuotedWords = /^("[^"]+" +)+"[^"]+"$/.test(value);
  if (!isQuotedWords && /^(["'])(.*\1|(?!.*\1).*)$/.test(value)) return undefined;
  const line = readFrontMatter(text).lineOf(key);
  return [{ file, kind: 'replace', line, from: linesOf(text)[line - 1] ?? '', to: `${key}: ${inQuotes(value)}` }];
}

/** The edits that make front matter valid YAML, if quoting values is enough for that. */
export function quoteBrokenValues(file: string, text: string): Edit[] | undefined {
  const isValid = (source: string) => parseDocument(source, { logLevel: 'silent' }).errors.length === 0;
  const lines = linesOf(text);
  const end = lines.findIndex((line, index) => index > 0 && line.startsWith('---'));
  if (lines[0]?.trim() !== '---' || end === -1) return undefined;
  const edits = lines.slice(0, end).flatMap((from, index): Edit[] => {
    const [, start, pattern] = /^(\s*- +|[\w-]+: +)(\*.*?)\s*$/.exec(from) ?? [];
    if (pattern) return [{ file, kind: 'replace', line: index + 1, from, to: start + inQuotes(pattern) }];
    const key = /^([\w-]+): /.exec(from)?.[1];
    // A list that lacks its closing bracket is no text.
    return (key && !isValid(from) && !/: +\[[^\]]*$/.test(from) && quoteValue(file, text, key)) || [];
  });
  for (const edit of edits) if (edit.kind === 'replace') lines[edit.line - 1] = edit.to;
  return edits.length > 0 && isValid(lines.slice(1, end).join('\n')) ? edits : undefined;
}

/** The lines of a key and of its value. */
function linesOfKey(text: string, key: string): { first: number; lines: string[] } {
  const first = readFrontMatter(text).lineOf(key);
  const lines = linesOf(text).slice(first - 1);
  const end = lines.findIndex((line, index) => index > 0 && /^([^\s#-]|---)/.test(line));
  return { first, lines: lines[0]?.startsWith(`${key}:`) ? lines.slice(0, end === -1 ? 1 : end) : [] };
}

/** The edit that replaces one name in a key's value, which may be a list. */
export function replaceWord(file: string, text: string, key: string, word: string, to: string): Edit[] | undefined {
  const { first, lines } = linesOfKey(text, key);
  const whole = new RegExp(`([\\s,["'])${escapeRegex(word)}(?=$|[\\s,\\]"'(])`);
  const index = lines.findIndex((line) => whole.test(line));
  const line = lines[index] ?? '';
  const match = whole.exec(line);
  if (!match) return undefined;
  // Several edits may go into one line, so each takes only as much of what follows as tells it from a longer name.
  const isFirst = line.indexOf(match[0]) === match.index;
  const after = isFirst ? '' : line.slice(match.index + match[0].length, match.index + match[0].length + 1);
  if (line.indexOf(match[0] + after) !== match.index) return undefined;
  return [{ file, kind: 'replace', line: first + index, from: match[0] + after, to: match[1] + to + after }];
}

/** The end of an unquoted value that YAML drops as a comment. `undefined` if it reads like a real comment. */
export function cutAtHash(text: string, key: string): string | undefined {
  const lines = linesOfKey(text, key).lines.filter((line) => !/^\s*#/.test(line));
  const value = lines
    .map((line) => line.trim())
    .join(' ')
    .slice(key.length + 1)
    .trim();
  const [, kept = '', gap = '', lost] = /^([^"'[{#|>].*?)([ \t]+)(#.*)$/.exec(value) ?? [];
  if (lost === undefined || gap.length > 1 || /^#\s*(TODO|FIXME|NOTE|noqa|yamllint|prettier)/i.test(lost))
    return undefined;
  const isMidSentence = /\b(the|a|an|with|by|for|of|or|and|as|use|using|like|issue|PR)$|[,(]$/.test(kept);
  return /^#+[^\s#]/.test(lost) || isMidSentence ? lost : undefined;
}

/** The edit that gives a key another name. */
export const renameKey = (file: string, line: number, from: string, to: string): Edit[] => [
  { file, kind: 'replace', line, from: `${from}:`, to: `${to}:` },
];
