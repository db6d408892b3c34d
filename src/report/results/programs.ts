import { isMap, type Json, type JsonObject, type Leaf, mapsIn, parseMap, unique } from '../../support/json.js';

// A table names a configured program and never quotes it, because a piece of a shell command tells a reader nothing.

const programKey = /^(args|bash|notify|powershell)$|(command|helper|refresh|export|shell_prefix)$/i;
const shellSyntax = / (&&|\|\|?|>>?|<<?) |; |\d>[&/]|\$\(|`/;
const permissionRule = /\w+\(.*\)/g;

/** Lists settings as `leavesOf` does, but a map with a `command`, such as an MCP server, stays one value. */
export const settingsIn = (map: JsonObject, prefix: string[] = []): Leaf[] =>
  Object.entries(map).flatMap(([key, value]) => {
    const path = [...prefix, key];
    const isBranch = isMap(value) && Object.keys(value).length > 0 && !('command' in value);
    return isBranch ? settingsIn(value, path) : { path, value };
  });

/** Names the program that a setting holds, as in "PreToolUse hook on Bash". Returns `undefined` for any other setting. */
export function nameProgram({ path, value }: Leaf): string | undefined {
  if (!holdsProgram(path.at(-1) ?? '', value)) return undefined;
  const [group = '', name] = path;
  if (name !== undefined && /^mcp_?servers$/i.test(group)) return `MCP server ${name}`;
  if (name === undefined || group !== 'hooks') return path.join(': ');
  const matchers = mapsIn(value).flatMap(({ matcher }) => (matcher && matcher !== '*' ? String(matcher) : []));
  return `${name} hook${matchers.length > 0 ? ` on ${unique(matchers).join(', ')}` : ''}`;
}

/** Names the programs in the value of a flag, which may be JSON or `key=value`. Returns `undefined` if there are none. */
export function nameProgramsIn(value: Json): string | undefined {
  const names = [value]
    .flat()
    .flatMap((item) => settingsIn(asSettings(item)))
    .flatMap((setting) => nameProgram(setting) ?? []);
  return names.length > 0 ? unique(names).join(', ') : undefined;
}

function asSettings(value: Json): JsonObject {
  if (typeof value !== 'string') return isMap(value) ? value : {};
  const argument = value.replace(/^--[\w-]+=/, '');
  const [, key, assigned = ''] = /^([\w.-]+)=(.*)$/s.exec(argument) ?? [];
  return parseMap(argument) ?? (key ? { [key]: assigned } : {});
}

export function holdsProgram(key: string, value: Json): boolean {
  if (Array.isArray(value)) return value.some((item) => holdsProgram(key, item));
  if (isMap(value)) return Object.entries(value).some(([inner, item]) => holdsProgram(inner, item));
  if (typeof value !== 'string' || value === '') return false;
  const lastPart = key.slice(key.lastIndexOf('.') + 1);
  return programKey.test(lastPart) || shellSyntax.test(value.replace(permissionRule, ''));
}
