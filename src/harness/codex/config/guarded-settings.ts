import fs from 'node:fs';
import path from 'node:path';
import { filterMap, isMap, type Json, type JsonObject, mapAt, mapValues, stringsIn } from '../../../support/json.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import { absolutePathOf, movePath, type RealFolders, standsForOutside } from '../../shared/config/real-paths.js';

/** The keys that say what a call may do. None names a program. */
const guardKey =
  /^(sandbox_mode|sandbox_workspace_write|approval_policy|approvals_reviewer|default_permissions|permissions|allow_login_shell)$/;

export const workspaceName = /^:(workspace_roots|project_roots|cwd)$/;

/** A config's sandbox and permission settings, with the cell's paths for the real ones. */
export function guardSettings(config: ConfigFile, where: RealFolders): JsonObject {
  // A config's paths start at its own folder.
  const folder = path.dirname(absolutePathOf(where, config.file));
  const move = (written: string) => movePath(where, written, folder);
  const settings = filterMap(config.value ?? {}, (key) => guardKey.test(key));
  const { sandbox_workspace_write: writing, permissions } = settings;
  return {
    ...settings,
    ...(isMap(writing) &&
      Array.isArray(writing.writable_roots) && {
        sandbox_workspace_write: { ...writing, writable_roots: stringsIn(writing.writable_roots).flatMap(move) },
      }),
    ...(isMap(permissions) && { permissions: mapValues(permissions, (profile) => movedProfile(profile, move)) }),
  };
}

/** Only `enabled` is kept of a profile's network table, since the other keys would make Codex open a proxy. */
function movedProfile(profile: Json, move: (written: string) => string[]): Json {
  if (!isMap(profile)) return profile;
  const moveKeys = (entries: JsonObject) =>
    Object.entries(entries).flatMap(([written, access]): [string, Json][] => {
      if (!written.startsWith(':')) return placesFor(written, access, move).map((place) => [place, access]);
      // The other names, such as `:root`, stand for folders outside the cell.
      const isOutside = isMap(access) && !workspaceName.test(written);
      return [[written, isOutside ? filterMap(access, (inner) => inner === '.') : access]];
    });
  return mapValues(profile, (value, key) => {
    if (key === 'network') return filterMap(mapAt(value), (name) => name === 'enabled');
    return /^(filesystem|workspace_roots)$/.test(key) && isMap(value) ? Object.fromEntries(moveKeys(value)) : value;
  });
}

/** A readable folder of this machine keeps its real path, since commands need it. */
function placesFor(written: string, access: Json, move: (written: string) => string[]): string[] {
  if (written === '/' && access === 'read') return [written];
  const moved = move(written);
  const isOfSystem =
    access === 'read' && moved.some(standsForOutside) && path.isAbsolute(written) && fs.existsSync(written);
  return isOfSystem ? [written] : moved;
}
