import type * as z from 'zod';
import { isFact, isFactPattern } from '../facts/catalogue.js';
import { UsageError } from '../support/errors.js';
import { isMap, type Json, unique } from '../support/json.js';
import { clip, suggest } from '../support/text.js';
import type { Spot } from './document.js';
import { conditionsSchema, extractSchema, matrixSchema, rowSchema, stepSchema } from './schema.js';

type Issue = z.core.$ZodIssue;
const mostShown = 10;

/** Checks the shape of a matrix, and names each mistake with its place. */
export function validate(root: Spot): void {
  if (root.value === null) root.fail('the matrix is empty. `probe init` writes one to start from.');
  const issues = matrixSchema.safeParse(root.value, { jitless: true }).error?.issues ?? [];
  const messages = unique(issues.flatMap((issue) => explain(issue, [], root)));
  if (messages.length === 0) return;
  const more = messages.length > mostShown ? [`and ${messages.length - mostShown} more.`] : [];
  throw new UsageError([...messages.slice(0, mostShown), ...more].join('\n'));
}

function explain(issue: Issue, prefix: PropertyKey[], root: Spot): string[] {
  const path = [...prefix, ...issue.path];
  if (issue.code === 'invalid_union') {
    const meant = issue.errors.find((branch) => branch.some((inner) => typesWanted(inner).length === 0));
    if (meant) return meant.flatMap((inner) => explain(inner, path, root));
  }

  const { spot, found } = follow(root, path);
  const name = path.join('.') || 'the matrix';
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map(
      (key) => `${spot.fields.get(key)?.key.place}: unknown key "${key}".${adviseOnKey(key, path)}`,
    );
  }
  if (!found) return [`${spot.place}: ${name} is missing.`];
  if (issue.code === 'invalid_value') {
    return [`${spot.place}: unknown ${name} ${describe(spot.value)}.${suggest(spot.text, issue.values.map(String))}`];
  }
  const wanted = unique(typesWanted({ ...issue, path: [] }).map((type) => typeNames[type] ?? type));
  if (wanted.length === 0) return [`${spot.place}: ${name}: ${issue.message}.`];
  const choices = wanted.includes('text') ? wanted.filter((type) => !/number|true/.test(type)) : wanted;
  const hint = isMap(spot.value) && wanted.includes('text') ? ' Text that holds ": " needs quotes.' : '';
  return [`${spot.place}: ${name} must be ${choices.join(' or ')}, not ${describe(spot.value)}.${hint}`];
}

/** The types that the value itself should have had; none if the issue lies deeper. */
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

function describe(value: Json): string {
  if (Array.isArray(value)) return 'a list';
  if (value === null) return 'empty';
  return isMap(value) ? 'a map' : clip(JSON.stringify(value), 60);
}

function follow(root: Spot, path: PropertyKey[]): { spot: Spot; found: boolean } {
  let spot = root;
  for (const step of path) {
    const next = typeof step === 'number' ? spot.items[step] : spot.get(String(step));
    if (!next) return { spot, found: false };
    spot = next;
  }
  return { spot, found: true };
}

const rowDepths: Record<string, number> = { defaults: 1, rows: 2, axes: 3 };
const nestedSchemas: Record<string, z.ZodObject> = { script: stepSchema, children: stepSchema, extract: extractSchema };

function adviseOnKey(key: string, path: PropertyKey[]): string {
  if (path.length === 0 && Object.hasOwn(rowSchema.shape, key))
    return ' It is a row key: put it under defaults or a row.';
  const dotted = `${String(path.at(-1))}.${key}`;
  if (path.some((step) => /^expect/.test(String(step))) && !isFact(String(path.at(-1))) && isFactPattern(`${dotted}*`))
    return ` A fact's name is one key, with dots: "${dotted}".`;
  const rowKey = path[rowDepths[String(path[0])] ?? 0];
  const inRow = rowKey === undefined ? rowSchema : (nestedSchemas[String(rowKey)] ?? conditionsSchema);
  return suggest(key, Object.keys((path.length === 0 ? matrixSchema : inRow).shape));
}
