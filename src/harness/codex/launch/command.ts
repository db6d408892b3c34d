import path from 'node:path';
import semver from 'semver';
import { type Row, rootVariable } from '../../../core/row.js';
import { isInside } from '../../../support/files.js';
import { flagArguments, ownArguments } from '../../shared/session/flags.js';
import { codexHome, overridesIn } from '../config/files.js';
import { parseConfig } from '../config/toml-file.js';
import { findRedirects } from './configure.js';

export function programs(nodeModules: string): string[] {
  const { platform, arch } = process;
  const system = platform === 'darwin' ? 'apple-darwin' : 'unknown-linux-musl';
  const triple = `${arch === 'arm64' ? 'aarch64' : 'x86_64'}-${system}`;
  const vendor = path.join(nodeModules, `@openai/codex-${platform}-${arch}`, 'vendor', triple);
  return [path.join(vendor, 'bin/codex'), path.join(vendor, 'codex/codex')];
}

/** Whether a release runs a hook only after a review. Older ones run every hook, and lack the flag that skips the review. */
export const reviewsHooks = (version: string): boolean => semver.satisfies(version, '>=0.129.0');

export const argumentsFor = (row: Row, version?: string): string[] => [
  ...['exec', '--json', '--skip-git-repo-check'],
  ...flagArguments({ model: row.model ?? false }),
  ...ownArguments(row).filter((arg) => arg !== '--dangerously-bypass-hook-trust' || !version || reviewsHooks(version)),
  '-',
];

const leavingFlag = /^--(oss|local-provider|cloud|remote|ignore-user-config)(?==|$)/;

export function conflictIn(row: Row): string | undefined {
  const elsewhere = 'or move it under `for` to the harness that has it';
  if (row.tools)
    return `Codex has no list of tools. Turn each off in settings, as with features: {shell_tool: false}, and drop tools, ${elsewhere}.`;
  if (row.settings.skillOverrides !== undefined)
    return `Codex has no skillOverrides. Write settings: {skills: {config: [{name: NAME, enabled: false}]}} in its place, ${elsewhere}.`;
  if (row.plugins.length > 0)
    return `Codex loads plugins only with a feature that calls out to the network. Put the skills in home/.agents/skills with files, and drop plugins, ${elsewhere}.`;

  const args = ownArguments(row);
  const setting = overridesIn(row).find(
    (text) => findRedirects(parseConfig(text) ?? parseConfig(text.replace(/=.*/s, '=true')) ?? {}).length > 0,
  );
  const leaving = setting ?? args.find((arg) => leavingFlag.test(arg));
  if (leaving) return `With ${leaving}, Codex would call something other than probe's server. Leave it out.`;
  if (args.some((arg) => /^(--cd(=|$)|-C)/.test(arg)))
    return "probe chooses Codex's working folder. Write cwd in place of --cd.";
  if (row.prompt.length > 1 && args.includes('--ephemeral'))
    return 'A later prompt resumes the saved session, and --ephemeral saves none. Drop the flag, or keep one prompt.';
  if (!isInside(rootVariable, path.normalize(codexHome(row, rootVariable))))
    return `probe writes Codex's settings into its home. Set CODEX_HOME or HOME to a folder under ${rootVariable}.`;
  return undefined;
}
