import { createScanner, visit } from 'jsonc-parser';
import { type StatedEntry, withoutSecrets } from '../harness/shared/policy/entries.js';
import { looseText } from '../support/files.js';
import { escapeRegex } from '../support/text.js';
import type { Draft } from './draft.js';
import type { FileChange } from './folder.js';

/**
 * Finds an allow rule that a draft rewords. Which of two rules is wider can't be told in general, so a rule may come
 * into force only as its author wrote it, and never by moving out of a list that restricts.
 */
export function widenedRule(
  before: StatedEntry[],
  after: StatedEntry[],
  draft: Draft,
  changeOf: (file: string) => FileChange | undefined,
): string | undefined {
  const count = (entries: StatedEntry[], rule: string) => entries.filter((entry) => entry.grant === rule).length;
  const inPolicy = after.flatMap((entry) => {
    const [rule, change] = [entry.grant, changeOf(entry.file)];
    if (rule === undefined || !change || count(after, rule) <= count(before, rule)) return [];
    // Outside JSON a rule has no marked ends, so a shortened one is found in the old text too.
    const replaces = ({ grant, name }: StatedEntry) =>
      grant === undefined ? name === entry.name : count(after, grant) < count(before, grant);
    const isReworded =
      !isJson(looseText(change.before.bytes)) && before.some((old) => changeOf(old.file) === change && replaces(old));
    return { rule, change, isReworded };
  });
  // A file that no session reads yet has no policy, and its rules must stay as narrow too.
  const inJson = draft.flatMap((change) => {
    const old = new Set(allowRulesIn(change.before.bytes));
    return allowRulesIn(change.after.bytes).flatMap((rule) =>
      old.has(rule) ? [] : { rule, change, isReworded: false },
    );
  });
  const widened = [...inPolicy, ...inJson].find(({ rule, change, isReworded }) => {
    if (change.before.bytes.equals(change.after.bytes)) return false;
    const written = mentionsOf(rule, change.before.bytes);
    return isReworded || written === 0 || mentionsOf(rule, change.after.bytes) > written;
  });
  return widened && withoutSecrets(widened.rule);
}

/** Whether a text starts as a JSON object, after any comments. */
function isJson(text: string): boolean {
  const scanner = createScanner(text, true);
  scanner.scan();
  return text[scanner.getTokenOffset()] === '{';
}

/** Each string of a JSON text, even of one with faults, and the nearest key above it. */
function stringsIn(text: string): { value: string; key: string }[] {
  const strings: ReturnType<typeof stringsIn> = [];
  if (!isJson(text)) return strings;
  visit(text, {
    onLiteralValue(value, _offset, _length, _line, _column, pathOf) {
      if (typeof value === 'string')
        strings.push({ value, key: String(pathOf().findLast((key) => typeof key === 'string')) });
    },
  });
  return strings;
}

const allowRulesIn = (bytes: Buffer): string[] =>
  stringsIn(looseText(bytes)).flatMap(({ value, key }) => (/^allow(ed_?tools)?$/i.test(key) ? value : []));

/** How often a file has a rule whole, outside the lists that restrict. */
function mentionsOf(rule: string, bytes: Buffer): number {
  const text = looseText(bytes);
  if (isJson(text))
    return stringsIn(text).filter(({ value, key }) => value === rule && !/^(den[yi]|ask|disallow|block)/i.test(key))
      .length;
  return text.match(new RegExp(`(?<=^|[\\s"',[])${escapeRegex(rule)}(?=$|[\\s"',\\]])`, 'g'))?.length ?? 0;
}
