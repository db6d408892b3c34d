import type { KeyPath } from '../../../core/edit.js';
import type { Place } from '../../../core/inspection.js';
import { attempt } from '../../../support/errors.js';
import { isMap, type Json, type JsonObject, listAt, mapAt, toList } from '../../../support/json.js';
import { withRegex } from '../../../support/regex.js';
import { type HookEntry, hookEntries } from '../../shared/config/hooks.js';
import { jsonLines } from '../../shared/config/lines.js';
import { textsAt, valueAt } from '../../shared/config/saved-json.js';
import type { Definition } from './definitions.js';
import type { JsonFile } from './json-file.js';
import { manifestFile } from './places.js';

export interface Hook extends HookEntry {
  source: JsonFile;
  /** The command, URL or prompt. */
  action: string;
  type: string;
  /** Where the command stands. */
  commandAt: Place;
}

export interface PermissionRule extends Place {
  behaviour: string;
  text: string;
}

export interface Server extends Place {
  source: JsonFile;
  name: string;
  config: JsonObject;
  /** Set for a server that the user added for this project alone. */
  isLocal?: boolean;
}

export const placeIn = (source: JsonFile, keys: KeyPath): Place => ({ file: source.file, line: source.lineOf(keys) });

/** Lists a file's hooks, including those that are nested one level too deep. */
export const hooksIn = (source: JsonFile): Hook[] => [
  ...hooksAt(source, ['hooks']),
  ...hooksAt(source, ['hooks', 'hooks']),
];

/** The hooks that hold while a skill or an agent is at work. Claude Code takes none from a plugin's agent. */
export function frontMatterHooks({ kind, file, text, values, plugin }: Definition): Hook[] {
  if (!isMap(values.hooks) || (kind === 'agent' && plugin)) return [];
  const lineOf = jsonLines(text.replace(/\r\n?/g, '\n').replace(/(?<=\S.*)\n---.*/s, ''));
  const saved = { encoding: 'utf-8', hasByteOrderMark: false } as const;
  return hooksAt({ ...saved, file, text, value: values, lineOf, plugin, isPart: true }, ['hooks']);
}

/** A hook's or a server's type decides which of its keys acts. */
const targetOf = ({ type, command, url }: JsonObject): Json | undefined =>
  type === undefined || type === 'command' || type === 'stdio' ? (command ?? url) : (url ?? command);

const hooksAt = (source: JsonFile, above: string[]): Hook[] =>
  hookEntries(valueAt(source.value, above), above).map((hook) => {
    const { entry, keys } = hook;
    return {
      ...hook,
      source,
      action: [targetOf(entry) ?? entry.prompt ?? entry.tool ?? '', ...listAt(entry.args)].join(' '),
      type: String(entry.type),
      commandAt: placeIn(source, [...keys, 'command']),
    };
  });

export const permissionRulesIn = (source: JsonFile): PermissionRule[] =>
  ['deny', 'ask', 'allow']
    .flatMap((behaviour) => textsAt(source.value, ['permissions', behaviour]))
    .map(({ keys, text }) => ({ behaviour: String(keys[1]), text, ...placeIn(source, keys) }));

/** `keys` lead to the map of servers. */
export function serversIn(source: JsonFile, keys = ['mcpServers']): Server[] {
  // A plugin's own file may leave out the outer key.
  const isBare = source.plugin && !source.file.endsWith(manifestFile) && !source.value?.mcpServers;
  const outer = isBare ? [] : keys;
  return Object.entries(mapAt(valueAt(source.value, outer))).flatMap(([name, config]) =>
    isMap(config) ? { source, name, config, ...placeIn(source, [...outer, name]) } : [],
  );
}

/** The name under which a session knows a server. */
export const serverName = ({ name, source: { plugin } }: Server): string =>
  plugin ? `plugin:${plugin.name}:${name}` : name;

export const toolPrefix = (server: Server): string => `mcp__${serverName(server).replace(/[^\w-]/g, '_')}__`;

export const commandOf = ({ config }: Server): string =>
  [targetOf(config) ?? '', ...toList(config.args ?? [])].join(' ');

/** The tool in a rule or an agent's list, without its specifier. */
export const toolIn = (text: string): string => text.replace(/\(.*/s, '').trim();

/** The tools in a front matter list, however its author joined them. */
export const toolsInList = (value: Json | undefined): string[] =>
  toList(value ?? [])
    .flatMap((item) =>
      String(item)
        .replace(/\([^)]*\)/g, '')
        .replace(/[[\]"']/g, '')
        .split(/[,\s]+/),
    )
    .map(toolIn)
    .filter(Boolean);

const toolEvents = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PermissionRequest', 'PermissionDenied'];

export const matcherKeys = ({ keys }: HookEntry): KeyPath => [...keys.slice(0, -2), 'matcher'];

export const isOnTools = ({ event }: Hook): boolean => toolEvents.includes(event);

/** The names in a matcher, however its author joined them. */
export const toolsInMatcher = (matcher = ''): string[] =>
  matcher
    .replace(/^\^?\((.*)\)\$?$/, '$1')
    .replace(/\([^)]*\)/g, '')
    .split(/[|,\s]+/)
    .map((name) => toolIn(name).replace(/^\^|\$$|:.*/g, ''))
    .filter(Boolean);

/** Predicts whether a matcher fits a name. A matcher of plain names is compared whole, and any other is a regex. */
export function fits(matcher: string, name: string): boolean {
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|,]/).some((part) => part.trim() === name);
  return attempt(() => withRegex(matcher, '', (regex) => regex.test(name))) ?? false;
}
