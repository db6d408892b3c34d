import path from 'node:path';
import type { SavedText } from '../../../support/files.js';
import {
  filterMap,
  isMap,
  type Json,
  type JsonObject,
  mapAt,
  mapStrings,
  mapStringValues,
  mapValues,
  unique,
} from '../../../support/json.js';
import { cellPath } from '../../shared/config/config-file.js';
import { asJson, readJson, valueAt } from '../../shared/config/saved-json.js';
import { isFileIn } from '../../shared/config/survey.js';
import { filesUnder, type Start, type Subject, spell } from '../../subject.js';
import { commandOf, hooksIn, type Server, serversIn } from './declared.js';
import type { JsonFile } from './json-file.js';

/** What a session takes from its user's home. */
export interface Home {
  files: string[];
  /** The file ~/.claude.json. Only its servers, and which of them are enabled, reach a session. */
  state?: JsonFile;
  /** The key that stands for this repository under `projects` in that file. */
  projectKey: string;
  servers: Server[];
  /** The folder of this repository's automatic memory, if it has any. */
  memoryFolder?: string;
}

const stateFile = '~/.claude.json';
const largestState = 100_000_000;
const ownPlaces = ['settings.json', 'CLAUDE.md', 'skills', 'commands', 'agents', 'rules', 'output-styles', 'hooks'];

export function readHome(subject: Subject): Home | undefined {
  if (!subject.hasHome) return undefined;
  const projectKey = subject.mainCheckout ?? path.resolve(subject.origin, spell(subject, ''));
  const state = isFileIn(subject, stateFile) ? readJson(subject, stateFile, largestState) : undefined;
  const local = state ? serversIn(state, ['projects', projectKey, 'mcpServers']) : [];
  const servers = [...(state ? serversIn(state) : []), ...local.map((server) => ({ ...server, isLocal: true }))];
  const settings = readJson(subject, '~/.claude/settings.json');
  const chosen = settings.value?.autoMemoryDirectory;
  const memoryFolder =
    typeof chosen === 'string' && chosen.startsWith('~/')
      ? chosen.replace(/\/$/, '')
      : `~/.claude/projects/${projectKey.replace(/[^a-zA-Z0-9]/g, '-')}/memory`;
  const memory = filesUnder(subject, `${memoryFolder}/MEMORY.md`);
  const commands = [...hooksIn(settings).map(({ action }) => action), ...servers.map(commandOf)];
  const files = [
    ...ownPlaces.flatMap((name) => filesUnder(subject, `~/.claude/${name}`)),
    ...memory,
    ...commands.flatMap(filesNamedIn).filter((file) => isFileIn(subject, file)),
    ...(state ? [stateFile] : []),
  ];
  return { files: unique(files), state, projectKey, servers, ...(memory.length > 0 && { memoryFolder }) };
}

/** The scripts in the home that a command names. */
const filesNamedIn = (command: string): string[] =>
  [
    ...command
      .replace(/["']/g, '')
      .matchAll(/(?:^|\s)(?:~|\$HOME|\$\{HOME\})(\/[^\s;&|<>]+\.(?:\w*sh|[cm]?[jt]s|py|rb|pl))\b/g),
  ].map(([, file]) => `~${file}`);

const namesCredential = /key|token|secret|passw|credential|auth|cookie|header|\bpat\b|_pat$|dsn/i;
/** A count of tokens is no credential. */
const isCredential = (name: string, value: Json): boolean =>
  namesCredential.test(name) && !/^\d{1,7}$/.test(String(value));
const placeholder = 'placeholder';

/** Masks passwords in addresses, and values after a name such as `token=`. */
const maskCredentials = (text: string): string =>
  text
    .replace(/(:\/\/)[^/\s@]+@/g, '$1')
    .replace(/([\w-]+)(=|: (?:Bearer )?)([^\s&"']+)/g, (whole, name: string, sign: string, value: string) =>
      isCredential(name, value) && !value.startsWith('$') ? name + sign + placeholder : whole,
    );

/** Blanks the credentials in top-level settings, and in the options and headers of a hook, server or plugin. */
export const withoutNestedCredentials = (settings: JsonObject): JsonObject =>
  mapValues(settings, (value, key) => {
    if (typeof value === 'string') return /(api_?key|token|secret|password)$/i.test(key) ? placeholder : value;
    if (!/^(hooks|pluginConfigs|\w*mcpServers)$/i.test(key) || !isMap(value)) return value;
    return mapStringValues(value, (text, keys) => {
      const name = keys.at(-1) ?? '';
      if (keys.at(-2) === 'headers' || isCredential(name, text)) return placeholder;
      return key === 'hooks' && name !== 'url' ? text : maskCredentials(text);
    });
  });

/** Settings without the keys and variables that hold or fetch a login. */
export function withoutCredentials(settings: JsonObject): JsonObject {
  const kept = filterMap(
    withoutNestedCredentials(settings),
    (key) => !/^(apiKeyHelper|\w+(AuthRefresh|CredentialExport|HeadersHelper)|forceLogin\w*)$/.test(key),
  );
  if (!isMap(kept.env)) return kept;
  const env = filterMap(kept.env, (name, value) => !isCredential(name, value));
  return { ...kept, env: mapStrings(env, maskCredentials) };
}

/** A server keeps its variables' names, since many refuse to start without them. */
export function serverWithoutCredentials(config: JsonObject): JsonObject {
  const { env, args } = config;
  const followsName = (index: number, all: Json[]) =>
    /^--?[\w-]+$/.test(String(all[index - 1])) && namesCredential.test(String(all[index - 1]));
  return mapStrings(
    {
      ...filterMap(config, (key) => !/^(headers|headersHelper|oauth)$/.test(key)),
      ...(isMap(env) && { env: mapValues(env, (value, name) => (isCredential(name, value) ? placeholder : value)) }),
      ...(Array.isArray(args) && {
        args: args.map((arg, index) => (followsName(index, args) && !String(arg).startsWith('-') ? placeholder : arg)),
      }),
    },
    maskCredentials,
  );
}

/** The part of ~/.claude.json that a session in the cell needs, with the repository under its path there. */
export function stateCopy({ state, projectKey }: Home, where: Start): SavedText {
  const serversAt = (...keys: string[]): JsonObject =>
    mapValues(mapAt(valueAt(state?.value, keys)), (entry) => (isMap(entry) ? serverWithoutCredentials(entry) : entry));
  const project = valueAt(state?.value, ['projects', projectKey]);
  const choices = filterMap(mapAt(project), (key) => /^(en|dis)abledMcp(json)?Servers$/.test(key));
  const top = cellPath(where, spell(where, '')).replace(/\/$/, '');
  return asJson({
    mcpServers: serversAt('mcpServers'),
    projects: { [top]: { ...choices, mcpServers: serversAt('projects', projectKey, 'mcpServers') } },
  });
}
