import type { KeyPath } from '../../../core/edit.js';
import type { Place } from '../../../core/inspection.js';
import { isMap, type Json, type JsonObject, toList } from '../../../support/json.js';
import { withRegex } from '../../../support/regex.js';
import { mapAt } from '../../shared/config/config-file.js';
import { jsonLines } from '../../shared/config/lines.js';
import { valueAt } from '../../shared/config/saved-json.js';
import type { Definition } from './definitions.js';
import type { JsonFile } from './json-file.js';
import { manifestFile } from './places.js';

export interface Hook {
  source: JsonFile;
  event: string;
  matcher?: string;
  /** The command, URL or prompt. */
  action: string;
  type: string;
  /** Where the matcher stands. */
  matcherAt: Place;
  /** Where the command stands. */
  commandAt: Place;
  /** The hook's own entry, and the keys that lead to it in its file. */
  entry: JsonObject;
  keys: KeyPath;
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

const itemsOf = (value: Json | undefined): [number, Json][] => [...(Array.isArray(value) ? value : []).entries()];
const placeIn = (source: JsonFile, keys: KeyPath): Place => ({ file: source.file, line: source.lineOf(keys) });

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

function hooksAt(source: JsonFile, keys: string[]): Hook[] {
  return Object.entries(mapAt(valueAt(source.value, keys))).flatMap(([event, groups]) =>
    itemsOf(groups).flatMap(([index, group]) => {
      const { matcher, hooks } = mapAt(group);
      const at = [...keys, event, index];
      return itemsOf(hooks).flatMap(([inner, hook]): Hook | [] => {
        if (!isMap(hook)) return [];
        const args = Array.isArray(hook.args) ? hook.args : [];
        return {
          source,
          event,
          matcher: typeof matcher === 'string' ? matcher : undefined,
          action: [targetOf(hook) ?? hook.prompt ?? hook.tool ?? '', ...args].join(' '),
          type: String(hook.type),
          matcherAt: placeIn(source, [...at, 'matcher']),
          commandAt: placeIn(source, [...at, 'hooks', inner, 'command']),
          entry: hook,
          keys: [...at, 'hooks', inner],
        };
      });
    }),
  );
}

export const permissionRulesIn = (source: JsonFile): PermissionRule[] =>
  ['deny', 'ask', 'allow'].flatMap((behaviour) =>
    itemsOf(valueAt(source.value, ['permissions', behaviour])).flatMap(([index, text]) =>
      typeof text === 'string' ? { behaviour, text, ...placeIn(source, ['permissions', behaviour, index]) } : [],
    ),
  );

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

export const matcherKeys = ({ keys }: Hook): KeyPath => [...keys.slice(0, -2), 'matcher'];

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
  try {
    return withRegex(matcher, '', (regex) => regex.test(name));
  } catch {
    return false;
  }
}

export const labelOf = ({ event, matcher }: Hook): string => (matcher ? `${event}:${matcher}` : event);
