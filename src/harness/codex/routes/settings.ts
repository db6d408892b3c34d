import path from 'node:path';
import type { Setting } from '../../../core/guard.js';
import type { Evidence, Reading } from '../../../facts/session.js';
import { ownArguments } from '../../shared/session/flags.js';
import { isRuleFile, overridesIn, projectFiles, userConfig } from '../config/files.js';
import { type PrefixRule, prefixRulesIn } from '../config/prefix-rules.js';
import { parseConfig } from '../config/toml-file.js';

const isUntrusted = (file: string, { warnings }: Reading): boolean =>
  warnings.some((warning) => warning.code === 'untrusted-workspace' && warning.file === file);

export function rulesInForce({ row, root, files }: Evidence, reading: Reading): PrefixRule[] {
  if (ownArguments(row).includes('--ignore-rules')) return [];
  return Object.entries(files).flatMap(([file, text]) =>
    text && isRuleFile(file) && !isUntrusted(file, reading) ? prefixRulesIn(text, path.relative(root, file)) : [],
  );
}

/** The strongest entry for a key, if it has this value. probe's own defaults in the home's file don't count. */
export function findSetting(key: string, value: string, evidence: Evidence, reading: Reading): Setting | undefined {
  const { row, root, files } = evidence;
  const home = path.relative(root, userConfig(row, root));
  const given = row.files[home];
  const flags = overridesIn(row).map((text) => {
    const [name = '', bare = ''] = text.split('=');
    return { source: 'flags', config: parseConfig(text) ?? { [name]: bare } };
  });
  const ofProject = projectFiles(row, root, 'config.toml')
    .filter((file) => !isUntrusted(file, reading))
    .map((file) => ({ source: path.relative(root, file), config: parseConfig(files[file]) }));
  const weakestFirst = [
    { source: home, config: parseConfig(given && 'text' in given ? given.text : '') },
    { source: 'settings', config: row.settings },
    ...ofProject,
    ...flags,
  ];
  const { source, config } = weakestFirst.findLast((layer) => layer.config?.[key] !== undefined) ?? {};
  return source && config?.[key] === value ? { source, keys: [key], text: `${key} = "${value}"` } : undefined;
}
