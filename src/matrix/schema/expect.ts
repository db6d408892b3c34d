import * as z from 'zod';
import type { Conditions, Matcher } from '../../core/fact.js';
import type { Matchers } from '../../core/row.js';
import { isConditions } from '../../facts/matchers.js';
import { catalogue } from '../../harness/registry.js';
import { isMap } from '../../support/json.js';
import { escapeRegex, fitsWildcard, suggest } from '../../support/text.js';
import { convert, fields, literal, mapOf, plain, refuse, regex, text } from './values.js';

const readFact = (name: string): string => (catalogue.find(name) ? name : refuse(catalogue.describeUnknown(name)));

export const fact = convert(text, readFact);
export const factPattern = convert(text, (name) =>
  catalogue.isPattern(name) ? name : refuse(catalogue.describeUnknown(name)),
);

const literals = z.union([z.array(literal), literal]);

const conditions = fields({
  includes: literals.optional().describe('Each is present. * is a wildcard; on a text, a substring.'),
  excludes: literals.optional().describe('None is present.'),
  only: literals.optional().describe('Nothing outside this list is present.'),
  count: plain(z.int().min(0)).optional().describe('The length of a list or text.'),
  min: plain(z.number()).optional().describe('The least number, or length.'),
  max: plain(z.number()).optional().describe('The greatest number, or length.'),
  matches: regex.optional().describe('A regex; on a list, some item matches.'),
  observed: plain(z.boolean()).optional().describe('false accepts only a fact that was not observed.'),
});

const matcher: z.ZodType<Matcher> = z
  .union([z.array(literal), convert(conditions, checkConditions), literal])
  .meta({ id: 'matcher' });

export const outcomeMatcher = convert(matcher, (given) => checkValues('step.1', given, []));

const familyPattern = `^(${[...catalogue.families, 'child.'].map(escapeRegex).join('|')}).`;

export const matchers = convert(mapOf(matcher, readFact), checkTypes).meta({
  id: 'expectations',
  properties: Object.fromEntries(
    catalogue.fixed.map((name) => [
      name,
      { description: catalogue.definitionOf(name)?.doc, anyOf: [{ $ref: '#/definitions/matcher' }, { type: 'null' }] },
    ]),
  ),
  propertyNames: { anyOf: [{ enum: catalogue.fixed }, { type: 'string', pattern: familyPattern }] },
});

function checkConditions(given: Conditions): Conditions {
  const { length } = Object.keys(given);
  if (length === 0) refuse('an empty matcher checks nothing. Write a value, or {observed: true}.');
  if (given.observed === false && length > 1) refuse('{observed: false} goes with no other condition.');
  return given;
}

function checkTypes(given: Matchers): Matchers {
  for (const [name, value] of Object.entries(given)) {
    if (catalogue.definitionOf(name)?.type === 'number' && isMap(value) && 'count' in value)
      refuse(`${name} is a number, and count is for a list or a text. Write the number itself.`, [name, 'count']);
    if (value !== null) checkValues(name, value, [name]);
  }
  return given;
}

/** Refuses an outcome or code that doesn't exist. Excluding it could never fail, and including it could never pass. */
function checkValues(name: string, given: Matcher, path: string[]): Matcher {
  const { values, type } = catalogue.definitionOf(name) ?? {};
  const fits = (item: string, value: string) =>
    fitsWildcard(type === 'text' && isConditions(given) ? `*${item}*` : item, value);
  const named = (isConditions(given) ? [given.includes, given.excludes, given.only] : [given]).flatMap(
    (items) => items ?? [],
  );
  const unknown = named.map(String).find((item) => values?.every((value) => !fits(item, value)));
  return unknown === undefined
    ? given
    : refuse(`"${unknown}" is not among the values of this fact.${suggest(unknown, values ?? [])}`, path);
}
