import type { Edit, KeyPath } from '../../../../core/edit.js';
import type { Place } from '../../../../core/inspection.js';
import type { Json } from '../../../../support/json.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import type { HookCode } from '../../../shared/hooks/code.js';
import { type Hook, placeIn } from '../../config/declared.js';

/** Sets a key of a hook's file. Front matter and a marketplace's entry are changed as text, where that is safe. */
export function setIn({ source }: Hook, path: KeyPath, value: Json): Edit[] | undefined {
  const { file } = source;
  if (!source.isPart) return [{ file, kind: 'set', path, value }];
  const [from, to] = [String(valueAt(source.value, path)), String(value)];
  return /^[\w|]+$/.test(from + to) ? [{ file, kind: 'replace', line: source.lineOf(path), from, to }] : undefined;
}

/** Changes a hook's command. A hook with `args` has no shell, so it is left alone. */
export function changeCommand(hook: Hook, change: (command: string) => string): Edit[] | undefined {
  const { command, args } = hook.entry;
  if (typeof command !== 'string' || args || change(command) === command) return undefined;
  return setIn(hook, [...hook.keys, 'command'], change(command));
}

export const placeOfKey = ({ source, keys }: Hook, key: string): Place => placeIn(source, [...keys, key]);

/** The place of a line of a hook's code. Code that stands in the command has the command's place. */
export const placeInCode = (hook: Hook, { file }: HookCode, line: number): Place =>
  file === undefined ? hook.commandAt : { file, line };
