import { isMap, type Json, type JsonObject, toList } from '../../../support/json.js';
import type { KeyPath, Place } from '../../subject.js';
import { type JsonFile, manifestFile, type Survey } from './survey.js';

export interface Hook {
  source: JsonFile;
  event: string;
  matcher?: string;
  /** The command, URL or prompt. */
  action: string;
  type: string;
  /** Of the matcher, and of the command. */
  matcherAt: Place;
  commandAt: Place;
}

export interface Rule extends Place {
  behaviour: string;
  text: string;
}

export interface Server extends Place {
  source: JsonFile;
  name: string;
  config: JsonObject;
}

const entriesOf = (value: Json | undefined): [string, Json][] => Object.entries(isMap(value) ? value : {});
const itemsOf = (value: Json | undefined): [number, Json][] => [...(Array.isArray(value) ? value : []).entries()];
const placeIn = (source: JsonFile, keys: KeyPath): Place => ({ file: source.file, line: source.lineOf(keys) });

export const isOwn = ({ file }: { file: string }): boolean => !file.startsWith('~/');

export function hooksOf({ settings, hookFiles }: Survey): Hook[] {
  return [...settings, ...hookFiles].filter(isOwn).flatMap((source) => {
    const outer = source.value?.hooks;
    const keys = isMap(outer) && isMap(outer.hooks) ? ['hooks', 'hooks'] : ['hooks'];
    return entriesOf(isMap(outer) && keys.length > 1 ? outer.hooks : outer).flatMap(([event, groups]) =>
      itemsOf(groups).flatMap(([index, group]) => {
        const { matcher, hooks } = isMap(group) ? group : ({} as JsonObject);
        return itemsOf(hooks).flatMap(([inner, hook]): Hook[] => {
          if (!isMap(hook)) return [];
          const at = [...keys, event, index];
          const args = Array.isArray(hook.args) ? hook.args : [];
          return [
            {
              source,
              event,
              matcher: typeof matcher === 'string' ? matcher : undefined,
              action: [hook.command ?? hook.url ?? hook.prompt ?? hook.tool ?? '', ...args].join(' '),
              type: String(hook.type),
              matcherAt: placeIn(source, [...at, 'matcher']),
              commandAt: placeIn(source, [...at, 'hooks', inner, 'command']),
            },
          ];
        });
      }),
    );
  });
}

export const rulesOf = ({ settings }: Survey): Rule[] =>
  settings.filter(isOwn).flatMap((source) =>
    ['deny', 'ask', 'allow'].flatMap((behaviour) => {
      const { permissions } = source.value ?? {};
      return itemsOf(isMap(permissions) ? permissions[behaviour] : undefined).flatMap(([index, text]) =>
        typeof text === 'string' ? { behaviour, text, ...placeIn(source, ['permissions', behaviour, index]) } : [],
      );
    }),
  );

export const serversOf = ({ serverFiles }: Survey): Server[] =>
  serverFiles.flatMap((source) => {
    // A plugin's own file may leave out the outer key.
    const isBare = source.plugin && !source.file.endsWith(manifestFile) && !source.value?.mcpServers;
    return entriesOf(isBare ? source.value : source.value?.mcpServers).flatMap(([name, config]) =>
      isMap(config) ? { source, name, config, ...placeIn(source, isBare ? [name] : ['mcpServers', name]) } : [],
    );
  });

/** The name under which a session knows a server. */
export const serverName = ({ name, source: { plugin } }: Server): string =>
  plugin ? `plugin:${plugin.name}:${name}` : name;

export const toolPrefix = (server: Server): string => `mcp__${serverName(server).replace(/[^\w-]/g, '_')}__`;

export const commandOf = ({ config }: Server): string =>
  [config.command ?? config.url ?? '', ...toList(config.args ?? [])].join(' ');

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
