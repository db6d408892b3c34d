import path from 'node:path';
import type { KeyPath } from '../../../core/edit.js';
import type { Place } from '../../../core/inspection.js';
import { isMap, type Json, type JsonObject, unique } from '../../../support/json.js';
import { mapAt, replaceStrings, stringsIn } from '../../shared/config/config-file.js';
import { type HookCode, readHookCode } from '../../shared/hooks/code.js';
import { isInHome, resolveFrom, type Subject, spell, statIn } from '../../subject.js';
import { type ProgramFile, placeIn } from './program-files.js';

/** A hook as it is written: by itself in an event's list, or in a group that has the matcher. */
export interface WrittenHook {
  source: ProgramFile;
  event: string;
  matcher?: Json;
  matcherKeys: KeyPath;
  entry: JsonObject;
  keys: KeyPath;
  /** The key that holds what it runs here. */
  commandKey: string;
  /** Empty if the entry has none. */
  command: string;
  at: Place;
}

/** A hook with what the disk shows of it. */
export interface Hook extends WrittenHook {
  /** `undefined` if it is no shell's command. */
  code?: [HookCode, ...HookCode[]];
  /** The missing scripts that it starts and that git ignores. */
  ignored: string[];
  /** Whether its `cwd` names a folder that the repository lacks. */
  lacksFolder?: boolean;
}

/** The keys that hold a shell's command on this machine, best first. */
const shellKeys = ['bash', process.platform === 'darwin' ? 'osx' : 'linux', 'command'];
export const commandKeys = unique([...shellKeys, 'exec', 'url', 'prompt', 'powershell', 'windows', 'osx', 'linux']);

export function hooksIn(source: ProgramFile, events = source.meant?.hooks, above: KeyPath = ['hooks']): WrittenHook[] {
  const entriesOf = (list: Json | undefined, keys: KeyPath): [JsonObject, KeyPath][] =>
    Array.isArray(list)
      ? list.flatMap((item, index): [JsonObject, KeyPath][] => (isMap(item) ? [[item, [...keys, index]]] : []))
      : isMap(list)
        ? [[list, keys]]
        : [];
  return Object.entries(mapAt(events)).flatMap(([event, list]) =>
    entriesOf(list, [...above, event]).flatMap(([group, ofGroup]) => {
      const isHook = commandKeys.some((key) => key in group) || group.hooks === undefined;
      const entries = [...entriesOf(group.hooks, [...ofGroup, 'hooks'])];
      if (isHook) entries.unshift([group, ofGroup]);
      return entries.map(([entry, keys]) => {
        const commandKey = commandKeys.find((key) => key in entry) ?? 'command';
        const [holder, ofHolder] = 'matcher' in group ? [group, ofGroup] : [entry, keys];
        return {
          ...{ source, event, entry, keys, commandKey, matcher: holder.matcher, matcherKeys: [...ofHolder, 'matcher'] },
          command: [commandsOf(entry, commandKey).join('; '), ...stringsIn(entry.args)].join(' '),
          at: placeIn(source, [...keys, commandKey]),
        };
      });
    }),
  );
}

/** An entry may have a command under several keys, of which a release picks one. */
const commandsOf = (entry: JsonObject, best: string): string[] =>
  unique([best, ...shellKeys, 'exec', 'url'].flatMap((key) => stringsIn(entry[key])));

export const hookName = ({ event, matcher }: WrittenHook): string =>
  typeof matcher === 'string' && matcher !== '' ? `${event}:${matcher}` : event;

/** A hook starts at the top of the repository, unless it has a `cwd`. */
export function withCode(subject: Subject, hook: WrittenHook): Hook {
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
  const missing = code.flatMap(({ file, mode }) => (file && mode === undefined && !isInHome(file) ? file : []));
  const { cwd: folder } = folders;
  const lacksFolder = Boolean(
    folder && !cwd.includes('..') && !statIn(subject, folder) && !subject.ignoredAmong?.([`${folder}/`]).length,
  );
  return { ...hook, code, lacksFolder, ignored: missing.length > 0 ? (subject.ignoredAmong?.(missing) ?? []) : [] };
}

/** The same keys, types and matchers. Each command does nothing, and no address is left. */
export const inertHooks = (hooks: Json): Json =>
  replaceStrings(hooks, (text, keys) => {
    const key = keys.at(-1) ?? '';
    if (keys.slice(0, -1).some((outer) => /^(env|headers)$/.test(outer))) return '';
    if (/^(type|matcher)$/.test(key) || text.trim() === '') return text;
    return key === 'cwd' ? '.' : key === 'exec' ? 'true' : ':';
  });
