import type { Edit, KeyPath } from '../../../../core/edit.js';
import { attempt } from '../../../../support/errors.js';
import { isMap, type Json, type JsonObject } from '../../../../support/json.js';
import { commandKeys, type WrittenHook } from '../../config/hooks.js';
import { isClaudeStyle } from '../../config/names.js';

/** Something in a hook's entry that Copilot may refuse. It is a finding only once a session has shown that. */
interface Flaw {
  keys: KeyPath;
  /** Such as `its matcher is empty`. */
  why: string;
  fix: string;
  edits?: Edit[];
  /** The keys that give a stand-in hook the same flaw. Unset for a matcher, which is tried under its own event. */
  tried?: JsonObject;
  /** Set if the hook is of a kind that only Claude Code has. */
  isClaudes?: boolean;
}

function isPattern(matcher: string): boolean {
  return attempt(() => Boolean(new RegExp(matcher.replace(/^\(\?[a-z]+\)/, '')))) ?? false;
}

export function matcherFlawOf({ source: { file }, event, matcher, matcherKeys: keys }: WrittenHook): Flaw | undefined {
  const removal = {
    keys,
    fix: 'Remove the matcher. A hook without one runs for everything.',
    edits: [{ file, kind: 'remove', path: keys }] satisfies Edit[],
  };
  if (matcher === undefined) return undefined;
  if (matcher === '' || matcher === null) return { ...removal, why: 'its matcher is empty' };
  if (matcher === '*')
    return isClaudeStyle(event) ? undefined : { ...removal, why: 'its matcher * is no regular expression' };
  if (typeof matcher === 'string')
    return isPattern(matcher)
      ? undefined
      : { keys, why: 'its matcher is no regular expression', fix: "Write a tool's name, or names joined by |." };
  const shell = isClaudeStyle(event) ? 'Bash|Edit' : 'bash|edit';
  return { keys, why: 'its matcher is no string', fix: `Write the tools' names in one string, such as "${shell}".` };
}

export function flawOf({ source: { file }, event, entry, keys: above, commandKey }: WrittenHook): Flaw | undefined {
  const at = (key: string) => [...above, key];
  const set = (key: string, value: Json): Edit[] => [{ file, kind: 'set', path: at(key), value }];
  const { type = 'command', env } = entry;
  if (type === 'prompt' && /^sessionStart$/i.test(event)) return undefined;
  if (type === 'prompt' || type === 'agent' || type === 'mcp_tool')
    return {
      keys: at('type'),
      why: `its type is ${type}`,
      isClaudes: true,
      ...(type !== 'prompt' && { tried: { type } }),
      fix: 'Write it as a command hook, or remove it.',
    };
  if (type !== 'command' && type !== 'http') {
    const edits = /^(bash|command)$/.test(commandKey) && commandKey in entry ? set('type', 'command') : undefined;
    const tried = { type: typeof type === 'string' ? type : 0 };
    const why = `its type is ${JSON.stringify(type)}`;
    return { keys: at('type'), why, fix: 'Write "type": "command".', edits, tried };
  }
  if (!commandKeys.some((key) => key in entry) || typeof entry[commandKey] !== 'string') {
    const fix = 'Write the command as one string, under "bash" or "command".';
    return { keys: at(commandKey), why: 'it has no command', fix, tried: { bash: 0 } };
  }
  for (const key of ['timeoutSec', 'timeout']) {
    const value = entry[key];
    if (value === undefined || typeof value === 'number') continue;
    const seconds = /^(\d{1,3}) ?s?$/.exec(String(value))?.[1];
    const edits = seconds ? set(key, Number(seconds)) : undefined;
    const tried = { [key]: typeof value === 'string' ? '10' : null };
    return { keys: at(key), why: `its ${key} is no number`, fix: 'Write the seconds as a number.', edits, tried };
  }
  const name = isMap(env) ? Object.keys(env).find((key) => typeof env[key] !== 'string') : undefined;
  if (name === undefined) return undefined;
  const why = `its variable ${name} is no string`;
  return { keys: [...at('env'), name], why, fix: 'Put the value in quotes.', tried: { env: { TRIED: 0 } } };
}

/** A key that was meant as the timeout, where the entry has none. */
export const misspeltTimeout = ({ entry }: WrittenHook): string | undefined =>
  'timeoutSec' in entry || 'timeout' in entry ? undefined : Object.keys(entry).find((key) => /^time_?out/i.test(key));
