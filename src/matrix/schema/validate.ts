import type * as z from 'zod';
import { catalogue } from '../../harness/registry.js';
import { UsageError } from '../../support/errors.js';
import { isMap, type Json, unique } from '../../support/json.js';
import { clip, suggest } from '../../support/text.js';
import type { MatrixDocument, Path } from '../yaml/document.js';
import { textOf, toJson, unwrap } from '../yaml/scalar.js';
import { isRowKey } from './keys.js';

type Issue = z.core.$ZodIssue;
const mostShown = 10;
const rowKeyAdvice = ' It is a row key: put it under defaults or a row.';

/** Reads a document with a schema, or names each mistake with its place. */
export function validate<T>(document: MatrixDocument, schema: z.ZodType<T>, isOfRow = isRowKey): T {
  if (unwrap(document.value) === null) document.fail([], 'the matrix is empty. `probe init` writes one to start from.');
  const result = schema.safeParse(document.value, { jitless: true });
  if (result.success) return result.data;

  const issues = result.error.issues.flatMap((issue) => resolveUnion(issue, []));
  // A wrong shape also causes refusals around it, which would mislead.
  const shapes = issues.filter(({ code }) => code !== 'custom');
  const mistakes = (shapes.length > 0 ? shapes : issues).flatMap(splitByKey);
  const messages = unique(mistakes.slice(0, mostShown).map((issue) => explain(issue, document, isOfRow)));
  const more = mistakes.length > mostShown ? [`and ${mistakes.length - mostShown} more.`] : [];
  throw new UsageError([...messages, ...more].join('\n'));
}

/** Replaces a union's issue with those of the branch that was meant, each with its whole path. */
function resolveUnion(issue: Issue, prefix: Path): Issue[] {
  const path = [...prefix, ...issue.path];
  const branches = issue.code === 'invalid_union' ? issue.errors : [];
  const fitting = branches.filter((branch) => branch.some((inner) => typesWanted(inner).length === 0));
  // A mistake inside a map says more than that the map isn't some literal.
  const meant = fitting.find((branch) => branch.some((inner) => inner.code !== 'invalid_value')) ?? fitting[0];
  return meant ? meant.flatMap((inner) => resolveUnion(inner, path)) : [{ ...issue, path }];
}

const splitByKey = (issue: Issue): Issue[] =>
  issue.code === 'unrecognized_keys' ? issue.keys.map((key) => ({ ...issue, keys: [key] })) : [issue];

function explain(issue: Issue, document: MatrixDocument, isOfRow: typeof isRowKey): string {
  const { path } = issue;
  if (issue.code === 'custom') return `${document.placeOf(path, issue.params?.part)}: ${issue.message}`;
  if (issue.code !== 'unrecognized_keys') return `${document.placeOf(path)}: ${describeShape(issue, document)}`;
  const known = 'known' in issue && Array.isArray(issue.known) ? issue.known : [];
  const [key = ''] = issue.keys;
  const advice = path.length === 0 && isOfRow(key) ? rowKeyAdvice : adviseOnKey(key, path, known);
  return `${document.placeOf([...path, key], 'key')}: unknown key "${key}".${advice}`;
}

function describeShape(issue: Issue, document: MatrixDocument): string {
  const name = issue.path.join('.') || 'the matrix';
  const written = issue.path.reduce(childOf, document.value);
  if (written === undefined) return `${name} is missing.`;
  const value = toJson(written);
  if (issue.code === 'invalid_value')
    return `unknown ${name.replace(/\.\d+$/, '')} ${describeValue(value)}.${suggest(textOf(written), issue.values.map(String))}`;
  const wanted = unique(typesWanted({ ...issue, path: [] }).map((type) => typeNames[type] ?? type));
  if (wanted.length === 0) return `${name}: ${issue.message}.`;
  const choices = wanted.includes('text') ? wanted.filter((type) => !/number|true/.test(type)) : wanted;
  const hint = isMap(value) && wanted.includes('text') ? ' Text that holds ": " needs quotes.' : '';
  return `${name} must be ${choices.join(' or ')}, not ${describeValue(value)}.${hint}`;
}

/** Lists the types that the value should have had. The list is empty if the issue lies deeper. */
function typesWanted(issue: Issue): string[] {
  if (issue.path.length > 0) return [];
  if (issue.code === 'invalid_type') return [issue.expected];
  if (issue.code !== 'invalid_union') return [];
  const branches = issue.errors.flat().map(typesWanted);
  return branches.every((types) => types.length > 0) ? branches.flat() : [];
}

const typeNames: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map',
  record: 'a map',
};

function describeValue(value: Json): string {
  if (Array.isArray(value)) return 'a list';
  if (value === null) return 'empty';
  return isMap(value) ? 'a map' : clip(JSON.stringify(value), 60);
}

function childOf(outer: unknown, step: PropertyKey): unknown {
  if (Array.isArray(outer)) return outer[Number(step)];
  return isMap(outer) ? outer[String(step)] : undefined;
}

function adviseOnKey(key: string, path: Path, known: string[]): string {
  const dotted = `${String(path.at(-1))}.${key}`;
  if (
    path.some((step) => /^expect/.test(String(step))) &&
    !catalogue.find(String(path.at(-1))) &&
    catalogue.isPattern(`${dotted}*`)
  )
    return ` A fact's name is one key, with dots: "${dotted}".`;
  return suggest(key, known);
}
