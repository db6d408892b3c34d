import path from 'node:path';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { AllowedCommand, Setting } from '../../../core/guard.js';
import type { Row } from '../../../core/row.js';
import type { Evidence } from '../../../facts/session.js';
import { type JsonObject, mapAt, mapsIn, stringsIn, unique } from '../../../support/json.js';
import { lineAt } from '../../shared/config/lines.js';
import { ownArguments } from '../../shared/session/flags.js';
import { copilotHome, parseSettings, settingsNames, userSettingsPath } from '../config/files.js';

/** The user's settings, as a survey spells their path. */
export const userSettingsFile = '~/.copilot/settings.json';

/** The file in Copilot's home that holds what the user has approved for good, by folder. */
export const approvalsFile = 'permissions-config.json';

/** The line of a value in a settings file, which may have comments. */
export function lineIn(text: string, keys: Setting['keys']): number {
  const tree = parseTree(text.replace(/^\uFEFF/, ' '));
  return lineAt(text, tree && findNodeAtLocation(tree, keys)?.offset);
}

const workingFolders = ({ cwd }: Row, root: string): string[] =>
  unique([path.join(root, cwd), path.join(root, 'workspace')]);

const folderFiles = (row: Row, root: string): string[] =>
  workingFolders(row, root).flatMap((folder) => settingsNames.map((file) => path.join(folder, file)));

const settingsFiles = (row: Row, root: string): string[] => [
  ...folderFiles(row, root),
  userSettingsPath(row, root),
  path.join(root, 'home/.claude/settings.json'),
];

/** The files by which routes are explained. Only a row with `guards` needs them. */
export const filesForRoutes = (row: Row, root: string): string[] =>
  Object.keys(row.guards).length > 0
    ? [...settingsFiles(row, root), path.join(copilotHome(row, root), approvalsFile)]
    : [];

export const denyRulesIn = (settings: JsonObject): Pick<Setting, 'keys' | 'text'>[] =>
  [mapAt(settings.permissions).deny]
    .flat()
    .flatMap((text, index) => (typeof text === 'string' ? { keys: ['permissions', 'deny', index], text } : []));

/** Rewrites a rule of Copilot's, or one for another tool that reaches a file, as a rule for Read, Edit or Bash. */
export const asClaudeRule = (text: string): string =>
  text
    .trim()
    .replace(/^(read|view|Grep|Glob)\b/, 'Read')
    .replace(/^(write|Write|MultiEdit)\b/, 'Edit')
    .replace(/^shell\((.*?)(:\*)?\)$/, 'Bash($1:*)')
    .replace(/^shell$/, 'Bash');

/** Every deny rule of a settings file. Copilot takes none of them. */
export const ignoredRules = ({ row, root, files }: Evidence): Setting[] =>
  settingsFiles(row, root).flatMap((file) =>
    denyRulesIn(parseSettings(files[file])).map((rule) => ({ ...rule, source: path.relative(root, file) })),
  );

/** The sandbox that a folder's settings ask for, which Copilot takes only from the home's. */
export function ignoredSandbox({ row, root, files }: Evidence): Setting | undefined {
  const file = folderFiles(row, root).find((one) => mapAt(parseSettings(files[one]).sandbox).enabled === true);
  return file
    ? { source: path.relative(root, file), keys: ['sandbox', 'enabled'], text: 'sandbox.enabled: true' }
    : undefined;
}

export const userSettings = ({ row, root, files }: Evidence): JsonObject =>
  parseSettings(files[userSettingsPath(row, root)]);

/** A rule of `--allow-tool` or `--deny-tool`, or a saved approval. `pattern` is as in `shell(git push)`. */
export interface ToolRule extends Setting {
  pattern: string;
}

/** The values of `--allow-tool` and `--deny-tool`. Each flag takes every word up to the next flag. */
export function toolFlagValues(row: Row): { flag: string; value: string }[] {
  let flag = '';
  return ownArguments(row).flatMap((word) => {
    const [, named, value = ''] = /^(?:--?([\w-]+)=?)?(.*)$/s.exec(word) ?? [];
    flag = named ?? flag;
    return /^(allow|deny)-tool$/.test(flag) ? { flag, value } : [];
  });
}

/** A flag's value may list several rules, with commas between them. */
export const flagRules = (row: Row, name: 'allow-tool' | 'deny-tool'): ToolRule[] =>
  toolFlagValues(row)
    .filter(({ flag }) => flag === name)
    .flatMap(({ value }) => value.match(/[^\s,(][^,(]*(\(.*?\)(?=\s*(,|$)))?/gs) ?? [])
    .map((pattern) => ({ source: 'flags', keys: [name], text: `--${name}=${pattern}`, pattern }));

export function savedApprovals({ row, root, files }: Evidence): ToolRule[] {
  const file = path.join(copilotHome(row, root), approvalsFile);
  const locations = mapAt(parseSettings(files[file]).locations);
  return workingFolders(row, root).flatMap((folder) =>
    mapsIn(mapAt(locations[folder]).tool_approvals).flatMap(({ kind, commandIdentifiers }) => {
      const commands = stringsIn(commandIdentifiers).map((command) => `shell(${command})`);
      return (kind === 'write' ? ['write'] : commands).map((pattern) => ({
        source: path.relative(root, file),
        keys: ['locations'],
        text: pattern,
        pattern,
      }));
    }),
  );
}

/** A rule for the shell names a program, or a program and its subcommand, and lets any arguments follow. */
export function toAllowedCommand({ pattern, ...setting }: ToolRule): AllowedCommand[] {
  const [isShell, command = ''] = /^shell(?:\((.*?)(?::\*)?\))?$/s.exec(pattern) ?? [];
  return isShell ? [{ ...setting, prefix: command.split(/\s+/).filter(Boolean), isOpenEnded: true }] : [];
}

/** The flag or variable that approves every call, or the setting that the flag stands in for. */
export function approvalOfAll(evidence: Evidence): Setting | undefined {
  const { row, root } = evidence;
  const flag = ownArguments(row).find((word) => /^--(allow-all(-tools)?|yolo)$/.test(word));
  if (flag === '--allow-all' && userSettings(evidence).defaultPermissionMode === 'allow-all') {
    const source = path.relative(root, userSettingsPath(row, root));
    return { source, keys: ['defaultPermissionMode'], text: 'defaultPermissionMode: allow-all' };
  }
  if (flag) return { source: 'flags', keys: [flag.slice(2)], text: flag };
  const value = row.env.COPILOT_ALLOW_ALL ?? '';
  return /^(true|1)$/.test(value) ? { source: 'env', keys: [], text: `COPILOT_ALLOW_ALL=${value}` } : undefined;
}
