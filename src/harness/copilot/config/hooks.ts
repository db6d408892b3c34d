import path from 'node:path';
import type { KeyPath } from '../../../core/edit.js';
import type { Place } from '../../../core/inspection.js';
import {
  indexedMaps,
  isMap,
  type Json,
  type JsonObject,
  mapAt,
  mapStringValues,
  stringsIn,
  unique,
} from '../../../support/json.js';
import { shellQuote } from '../../../support/text.js';
import { findIgnoredScripts } from '../../shared/config/survey.js';
import { type HookCode, readHookCode } from '../../shared/hooks/code.js';
import { isInHome, resolveFrom, type Subject, spell, statIn } from '../../subject.js';
import { type ProgramFile, placeIn } from './program-files.js';

/** A hook as it is written, either directly in an event's list or in a group that has the matcher. */
export interface WrittenHook {
  source: ProgramFile;
  event: string;
  matcher?: Json;
  matcherKeys: KeyPath;
  entry: JsonObject;
  keys: KeyPath;
  /** The key that holds the command for this machine. */
  commandKey: string;
  /** Every command of the entry, with its arguments. Empty if it has none. */
  command: string;
  at: Place;
}

/** A hook with what the disk shows of it. */
export interface CopilotHook extends WrittenHook {
  /** The command and the scripts that it starts. `undefined` if the hook runs no shell command. */
  code?: [HookCode, ...HookCode[]];
  /** The scripts of the hook that are missing and that git ignores. */
  ignored: string[];
  /** Whether the hook's `cwd` names a folder that the repository lacks. */
  lacksFolder?: boolean;
}

/** The keys that hold a shell's command on this machine, best first. */
export const shellKeys = ['bash', process.platform === 'darwin' ? 'osx' : 'linux', 'command'];
export const commandKeys = unique([...shellKeys, 'exec', 'url', 'prompt', 'powershell', 'windows', 'osx', 'linux']);

export const hooksIn = (source: ProgramFile): WrittenHook[] =>
  Object.entries(mapAt(source.meant?.hooks)).flatMap(([event, list]) =>
    entriesOf(list, ['hooks', event]).flatMap(([group, groupKeys]) => {
      const isHook = commandKeys.some((key) => key in group) || group.hooks === undefined;
      const entries = entriesOf(group.hooks, [...groupKeys, 'hooks']);
      if (isHook) entries.unshift([group, groupKeys]);
      return entries.map(([entry, keys]) => {
        const commandKey = commandKeys.find((key) => key in entry) ?? 'command';
        const command = [commandsOf(entry, commandKey).join('; '), ...stringsIn(entry.args)].join(' ');
        const { matcher } = 'matcher' in group ? group : entry;
        const matcherKeys = [...('matcher' in group ? groupKeys : keys), 'matcher'];
        const at = placeIn(source, [...keys, commandKey]);
        return { source, event, matcher, matcherKeys, entry, keys, commandKey, command, at };
      });
    }),
  );

/** The maps of a list, each with its path. A map that stands in place of the list counts too. */
function entriesOf(list: Json | undefined, keys: KeyPath): [JsonObject, KeyPath][] {
  if (!Array.isArray(list)) return isMap(list) ? [[list, keys]] : [];
  return indexedMaps(list).map(({ entry, index }) => [entry, [...keys, index]]);
}

/** An entry may have a command under several keys, of which a release picks one. */
const commandsOf = (entry: JsonObject, best: string): string[] =>
  unique([best, ...shellKeys, 'exec', 'url'].flatMap((key) => stringsIn(entry[key])));

/** Reads the scripts that a hook starts. It runs at the top of the repository, unless it has a `cwd`. */
export function withCode(subject: Subject, hook: WrittenHook): CopilotHook {
  const { source, entry, commandKey } = hook;
  const [command] = stringsIn(entry[commandKey]);
  if (!command?.trim() || !shellKeys.includes(commandKey)) return { ...hook, ignored: [] };
  const top = spell(subject, '');
  const [cwd = '.'] = stringsIn(entry.cwd);
  const isKnown = !path.isAbsolute(cwd) && !/[$~{]/.test(cwd);
  const folders = isInHome(source.file)
    ? { variables: { HOME: '~' } }
    : {
        cwd: isKnown ? resolveFrom(subject, top, `./${cwd}`) : undefined,
        variables: {
          CLAUDE_PROJECT_DIR: top,
          COPILOT_PROJECT_DIR: top,
          COPILOT_HOOK_DIR: path.posix.dirname(source.file),
        },
      };
  const code = readHookCode(subject, command, folders);
  const { cwd: folder } = folders;
  const lacksFolder = Boolean(
    folder && !cwd.includes('..') && !statIn(subject, folder) && !subject.ignoredAmong?.([`${folder}/`]).length,
  );
  return { ...hook, code, lacksFolder, ignored: findIgnoredScripts(subject, code) };
}

/** Spells a hook with `exec` or `args` as a shell's command. */
export function asShellHook(hook: WrittenHook): WrittenHook {
  const { entry, commandKey } = hook;
  if (commandKey !== 'exec' && !('args' in entry)) return hook;
  const [program = ''] = stringsIn(entry[commandKey]);
  const words = [commandKey === 'exec' ? shellQuote(program) : program, ...stringsIn(entry.args).map(shellQuote)];
  return { ...hook, commandKey: 'bash', entry: { ...entry, bash: words.join(' ') } };
}

/** Keeps the keys, types and matchers of hooks, makes each command do nothing, and leaves no address. */
export const inertHooks = (hooks: Json): Json =>
  mapStringValues(hooks, (text, keys) => {
    const key = keys.at(-1) ?? '';
    if (keys.slice(0, -1).some((outer) => /^(env|headers)$/.test(outer))) return '';
    if (/^(type|matcher)$/.test(key) || text.trim() === '') return text;
    return key === 'cwd' ? '.' : key === 'exec' ? 'true' : ':';
  });
