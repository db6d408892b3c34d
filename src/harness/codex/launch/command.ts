import path from 'node:path';
import { type Row, rootVariable } from '../../../core/row.js';
import { isInside } from '../../../support/files.js';
import { parseLines } from '../../../support/json.js';
import { flagArguments, ownArguments } from '../../shared/session/flags.js';
import { codexHome, overridesIn, parseConfig } from '../config/files.js';
import { reviewsHooks } from '../read/ignored-config.js';
import { leadsAway } from './configure.js';

export function programs(nodeModules: string): string[] {
  const { platform, arch } = process;
  const system = platform === 'darwin' ? 'apple-darwin' : 'unknown-linux-musl';
  const triple = `${arch === 'arm64' ? 'aarch64' : 'x86_64'}-${system}`;
  const vendor = path.join(nodeModules, `@openai/codex-${platform}-${arch}`, 'vendor', triple);
  return [path.join(vendor, 'bin/codex'), path.join(vendor, 'codex/codex')];
}

/** A release that has no review of hooks lacks the flag that passes over it, and runs them all the same. */
export const argumentsFor = (row: Row, version?: string): string[] => [
  ...['exec', '--json', '--skip-git-repo-check'],
  ...flagArguments({ model: row.model ?? false }),
  ...ownArguments(row).filter((arg) => arg !== '--dangerously-bypass-hook-trust' || !version || reviewsHooks(version)),
  '-',
];

export function resume(args: string[], stdout: string): string[] {
  const thread = parseLines(stdout).find(({ type }) => type === 'thread.started')?.thread_id;
  return [...args.slice(0, -1), 'resume', String(thread ?? '--last'), '-'];
}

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
    (text) => leadsAway(parseConfig(text) ?? parseConfig(text.replace(/=.*/s, '=true')) ?? {}).length > 0,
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
