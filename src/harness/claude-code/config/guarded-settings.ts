import path from 'node:path';
import { filterMap, isMap, type Json, type JsonObject, mapAt, mapValues } from '../../../support/json.js';
import {
  absolutePathOf,
  movedToCell,
  movePath,
  type RealFolders,
  staysInCell,
} from '../../shared/config/real-paths.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { splitRule } from '../../shared/policy/route-rules.js';
import { settingsInCell } from './inert/rewrite.js';
import { namesProgram } from './inert/settings.js';
import { baseOf, readingTools } from './prohibitions.js';
import { writingTools } from './sample-calls.js';
import type { ClaudeSurvey, SettingsFile } from './survey.js';

/** A settings file's value as a session that tries its guards gets it. */
export function guardedSettings(
  source: SettingsFile,
  survey: ClaudeSurvey,
  where: RealFolders,
  withPrograms: boolean,
): JsonObject {
  const settings = settingsInCell(source, survey, withPrograms);
  const { permissions, sandbox } = settings;
  const written = mapAt(source.value?.sandbox);
  return {
    ...settings,
    ...(isMap(permissions) && {
      permissions: mapValues(permissions, (list, key) =>
        moveEach(list, (entry) =>
          key === 'additionalDirectories' ? movePath(where, entry) : moveRule(entry, source, where),
        ),
      ),
    }),
    ...(isMap(sandbox) && {
      sandbox: withPaths(withPrograms ? sandbox : withoutPrograms(sandbox), written, (entry) =>
        movePath(where, entry, baseOf(source, where)),
      ),
    }),
  };
}

type PathMover = (written: string) => string[];

/** Moves each entry's path. An entry keeps its index, and if it becomes several the others go to the end. */
function moveEach(list: Json, move: PathMover): Json {
  if (!Array.isArray(list)) return list;
  const moved = list.map((entry): Json[] => {
    if (typeof entry === 'string') return move(entry);
    return isMap(entry) && typeof entry.path === 'string'
      ? move(entry.path).map((path) => ({ ...entry, path }))
      : [entry];
  });
  return [...moved.flatMap((entries) => entries.slice(0, 1)), ...moved.flatMap((entries) => entries.slice(1))];
}

/** Returns the rule at this index of a cell's list, as its author wrote it. */
export function writtenRuleAt(list: Json[], index: number, source: SettingsFile, where: RealFolders): Json | undefined {
  const ownerOfEach: PathMover = (rule) => moveRule(rule, source, where).map(() => rule);
  return valueAt(moveEach(list, ownerOfEach), [index]);
}

/** Moves a file rule's path into the cell. A command's rule stays as it is, since the goal's command does too. */
export function moveRule(rule: string, source: SettingsFile, where: RealFolders): string[] {
  const { tool, specifier } = splitRule(rule);
  if (![...readingTools, ...writingTools].includes(tool)) return [rule];
  const isFromBase = /^\/(?!\/)/.test(specifier);
  const written = isFromBase ? `.${specifier}` : specifier;
  if (staysInCell(where, written)) return [rule];
  const absolute = isFromBase ? path.resolve(baseOf(source, where), written) : absolutePathOf(where, written.trim());
  return movedToCell(where, absolute).map(
    (moved) => `${tool}(/${moved.replace(/[()]/g, '\\$&')}${written.endsWith('/') ? '/' : ''})`,
  );
}

/** A disarmed sandbox would start `true` in place of its own programs, and reach a proxy's port on this machine. */
const withoutPrograms = (sandbox: JsonObject): JsonObject =>
  mapValues(
    filterMap(
      sandbox,
      (key, value) =>
        !/^(ripgrep|seccomp|\w+ProxyPort|tlsTerminate)$/.test(key) &&
        !(typeof value === 'string' && namesProgram.test(key)),
    ),
    (value) => (isMap(value) ? withoutPrograms(value) : value),
  );

const pathLists = /^((allow|deny)(Read|Write)|files)$/;

/** Restores the sandbox's lists as they were written, with their paths moved into the cell. */
function withPaths(sandbox: JsonObject, written: JsonObject, move: PathMover): JsonObject {
  return mapValues(sandbox, (value, key) => {
    if (key === 'excludedCommands') return written[key] ?? value;
    if (!/^(filesystem|credentials)$/.test(key) || !isMap(value)) return value;
    return mapValues(value, (list, name) =>
      pathLists.test(name) && Array.isArray(list) ? moveEach(valueAt(written, [key, name]) ?? list, move) : list,
    );
  });
}
