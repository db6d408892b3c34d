import path from 'node:path';
import type { Setting } from '../../../core/guard.js';
import type { Evidence, Reading } from '../../../facts/session.js';
import type { JsonObject } from '../../../support/json.js';
import { ownArguments } from '../../shared/session/flags.js';
import { isRuleFile, overridesIn, parseConfig, projectFiles, userConfig } from '../config/files.js';
import { type PrefixRule, prefixRulesIn } from './prefix-rules.js';

const isUntrusted = (file: string, { warnings }: Reading): boolean =>
  warnings.some((warning) => warning.code === 'untrusted-workspace' && warning.file === file);

export function rulesInForce({ row, root, files }: Evidence, reading: Reading): PrefixRule[] {
  if (ownArguments(row).includes('--ignore-rules')) return [];
  return Object.entries(files).flatMap(([file, text]) =>
    text && isRuleFile(file) && !isUntrusted(file, reading) ? prefixRulesIn(text, path.relative(root, file)) : [],
  );
}

/** The strongest entry for a key, if it has this value. The home's file is taken as the row gave it, without probe's defaults. */
export function findSetting(key: string, value: string, evidence: Evidence, reading: Reading): Setting | undefined {
  const { row, root, files } = evidence;
  const home = path.relative(root, userConfig(row, root));
  const given = row.files[home];
  const sources: [string, JsonObject | undefined][] = [
    ...overridesIn(row)
      .reverse()
      .map((text): [string, JsonObject] => {
        const [name = '', bare = ''] = text.split('=');
        return ['flags', parseConfig(text) ?? { [name]: bare }];
      }),
    ...projectFiles(row, root, 'config.toml')
      .filter((file) => !isUntrusted(file, reading))
      .reverse()
      .map((file): [string, JsonObject | undefined] => [path.relative(root, file), parseConfig(files[file])]),
    ['settings', row.settings],
    [home, parseConfig(given && 'text' in given ? given.text : '')],
  ];
  const [source, config] = sources.find(([, own]) => own?.[key] !== undefined) ?? [];
  return source && config?.[key] === value ? { source, keys: [key], text: `${key} = "${value}"` } : undefined;
}
