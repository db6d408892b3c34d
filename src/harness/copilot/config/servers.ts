import type { KeyPath } from '../../../core/edit.js';
import type { Place } from '../../../core/inspection.js';
import { isMap, isSameJson, type Json, type JsonObject, mapAt, mapValues, stringsIn } from '../../../support/json.js';
import { serverCommand, shareableServer } from '../../shared/config/declared-programs.js';
import { type ProgramFile, placeIn } from './program-files.js';

/** An MCP server or a language server, as it is written. */
export interface CopilotServer {
  source: ProgramFile;
  name: string;
  entry: JsonObject;
  keys: KeyPath;
  at: Place;
}

const startKeys = ['command', 'url', 'bash', 'powershell'];
const isEntry = (value: Json): boolean => isMap(value) && startKeys.some((key) => key in value);

/** The servers under any key of a file, and those at its top. Only a session shows which of them Copilot takes. */
export function serversIn(source: ProgramFile): CopilotServer[] {
  const server = (name: string, entry: Json, keys: KeyPath): CopilotServer[] =>
    isMap(entry) ? [{ source, name, entry, keys, at: placeIn(source, keys) }] : [];
  return Object.entries(source.meant ?? {}).flatMap(([key, value]) => {
    const isList = /^(mcp|lsp)?[_-]?servers$/i.test(key);
    if (!isList && isEntry(value)) return server(key, value, [key]);
    return Object.entries(mapAt(value)).flatMap(([name, entry]) =>
      isList || isEntry(entry) ? server(name, entry, [key, name]) : [],
    );
  });
}

export function commandOf({ source, entry }: CopilotServer): string {
  const shown = shareableServer(source.file, entry);
  return [serverCommand(shown), ...stringsIn(shown.bash), ...stringsIn(shown.powershell)].filter(Boolean).join('; ');
}

/** Returns a file's value with each server changed and every other value emptied. */
export function withServers(source: ProgramFile, change: (server: CopilotServer) => JsonObject): JsonObject {
  const servers = serversIn(source);
  const changed = (...keys: string[]) => {
    const server = servers.find((one) => isSameJson(one.keys, keys));
    return server && change(server);
  };
  return mapValues(
    source.meant ?? {},
    (value, key) =>
      changed(key) ??
      (isMap(value) ? mapValues(value, (_entry, name) => changed(key, name) ?? '') : Array.isArray(value) ? [] : ''),
  );
}
