import path from 'node:path';
import type { Warning } from '../../../core/codes.js';
import type { Setting } from '../../../core/guard.js';
import type { Evidence } from '../../../facts/session.js';
import type { Json, JsonObject } from '../../../support/json.js';
import { plainSetting } from '../../routes.js';
import { textsAt, valueAt } from '../../shared/config/saved-json.js';
import { ownArguments } from '../../shared/session/flags.js';
import { configFolder } from '../config/settings-files.js';
import { flagFile, flagValue, layersOf, passesFlag } from '../config/settings-layers.js';
import { managedFile } from '../launch/managed.js';
import { sourcesOf } from '../read/sources.js';

export type Behaviour = 'allow' | 'ask' | 'deny';

/** The settings that a session went by. */
export interface SettingsInForce {
  rules(behaviour: Behaviour): Setting[];
  /** The strongest source's value. */
  find(...keys: string[]): (Setting & { value: Json }) | undefined;
  /** Each source's value. */
  everyValue(...keys: string[]): Json[];
  /** The entries of a list, which all sources add to. */
  list(...keys: string[]): Setting[];
}

interface SettingsSource {
  source: string;
  settings: JsonObject;
  isProject: boolean;
}

const ruleFlags: Record<Behaviour, string[]> = {
  allow: ['--allowedTools', '--allowed-tools'],
  ask: [],
  deny: ['--disallowedTools', '--disallowed-tools'],
};

export function readSettingsInForce(evidence: Evidence, warnings: Warning[]): SettingsInForce {
  const sources = sourcesInForce(evidence, warnings);
  const listIn = (own: SettingsSource[], keys: string[]) =>
    own.flatMap(({ source, settings }) => textsAt(settings, keys).map((entry) => ({ source, ...entry })));
  const onlyManaged = evidence.row.managedSettings?.allowManagedPermissionRulesOnly === true;
  const distrusted = warnings.filter(
    ({ code, subject }) => code === 'untrusted-workspace' && subject === 'permissions.allow',
  );
  const isDistrusted = ({ source, isProject }: SettingsSource) =>
    isProject && distrusted.some(({ file }) => file === undefined || source.endsWith(file));
  return {
    rules(behaviour) {
      const keys = ['permissions', behaviour];
      if (onlyManaged) return listIn(sources.slice(0, 1), keys);
      const heeded = sources.filter((source) => behaviour !== 'allow' || !isDistrusted(source));
      return [...listIn(heeded, keys), ...rulesInFlags(ownArguments(evidence.row), ruleFlags[behaviour])];
    },
    find: (...keys) =>
      sources.flatMap(({ source, settings }) => {
        const value = valueAt(settings, keys);
        return value === undefined ? [] : { source, keys, text: `${keys.at(-1)}: ${value}`, value };
      })[0],
    everyValue: (...keys) => sources.map(({ settings }) => valueAt(settings, keys) ?? null),
    list: (...keys) => listIn(sources, keys),
  };
}

/** A permission mode, with the entry that chose it, if one did. */
export interface PermissionMode {
  name: string;
  setting?: Setting;
}

/** Reads the mode from the init event, because the session may have ignored the mode that was asked for. */
export function readMode(evidence: Evidence, settings: SettingsInForce): PermissionMode {
  const { row } = evidence;
  const flag = flagValue(row, '--permission-mode');
  const written = settings.find('permissions', 'defaultMode');
  const { init } = sourcesOf(evidence).events;
  const name = String(init?.permissionMode ?? flag ?? written?.value ?? 'default');
  const inFlags = (key: string, text = `--${key}`): PermissionMode => ({
    name,
    setting: { source: 'flags', keys: [key], text },
  });
  if (name === 'bypassPermissions' && passesFlag(row, '--dangerously-skip-permissions'))
    return inFlags('dangerously-skip-permissions');
  if (name === flag) return inFlags('permission-mode', `--permission-mode ${name}`);
  return written?.value === name ? { name, setting: plainSetting(written) } : { name };
}

/** The sources of settings that were not dropped, strongest first. */
function sourcesInForce(evidence: Evidence, warnings: Warning[]): SettingsSource[] {
  const { row, root } = evidence;
  const notProject = [managedFile, flagFile(row, root), path.join(configFolder(row, root), 'settings.json')];
  const nameOf = (file: string | undefined) => {
    if (file === undefined) return passesFlag(row, '--settings') ? 'flags' : 'settings';
    return file === managedFile ? 'managedSettings' : path.relative(root, file);
  };
  return layersOf(evidence, warnings).map(({ file, settings }) => ({
    source: nameOf(file),
    settings,
    isProject: file !== undefined && !notProject.includes(file),
  }));
}

/** A flag such as --allowedTools takes each word up to the next flag, and a word may hold several rules. */
function rulesInFlags(args: string[], flags: string[]): Setting[] {
  const words = args.flatMap((arg) => /^(--[\w-]+)=(.*)/s.exec(arg)?.slice(1) ?? arg);
  return words.flatMap((word, index) => {
    const flag = words.slice(0, index + 1).findLast((other) => other.startsWith('-')) ?? '';
    if (word === flag || !flags.includes(flag)) return [];
    const rules = word.match(/[^\s,(]+(\([^)]*\))?/g) ?? [];
    return rules.map((text) => ({ source: 'flags', keys: [flag.slice(2)], text }));
  });
}
