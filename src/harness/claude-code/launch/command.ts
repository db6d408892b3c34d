import path from 'node:path';
import semver from 'semver';
import { pluginPath, type Row, rootVariable } from '../../../core/row.js';
import { listFolder } from '../../../support/files.js';
import { parseMap } from '../../../support/json.js';
import { type Drivers, instructionsFile, type SessionSetup } from '../../harness.js';
import { flagArguments, ownArguments } from '../../shared/session/flags.js';
import { since } from '../since.js';
import { promptLine } from './host.js';

export const defaultModel = 'haiku';
export const logFile = '.probe/debug.log';

// Without the second variable, Claude Code calls its vendor's host whatever the base URL is.
export const offlineEnv = { DISABLE_AUTOUPDATER: '1', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' };

/** Without this, root may not use the mode bypassPermissions, so most containers couldn't try a guard. */
export const asDeveloper = { IS_SANDBOX: '1' };

const terminalEnv = {
  TERM: 'xterm-256color',
  // By default the terminal clones its vendor's marketplace.
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
  // A request for a suggested prompt looks like a turn of the main thread.
  CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false',
};

/** The program is a script through 2.1.112, and after that a binary in a package for the platform. */
export function programs(nodeModules: string): string[] {
  const platform = `claude-code-${process.platform}-${process.arch}`;
  const isMusl = listFolder('/lib').some((name) => name.startsWith('ld-musl')) && listFolder('/lib64').length === 0;
  const packages = isMusl ? [`${platform}-musl`, platform] : [platform, `${platform}-musl`];
  const scopes = ['@anthropic-ai', '@anthropic-ai/claude-code/node_modules/@anthropic-ai'];
  const binaries = packages.flatMap((name) => scopes.map((scope) => `${scope}/${name}/claude`));
  return ['@anthropic-ai/claude-code/cli.js', ...binaries].map((file) => path.join(nodeModules, file));
}

export function conflictIn(row: Row): string | undefined {
  const { flags, args, settings, instructions } = row;
  const passes = (flag: string) => Boolean(flags[flag]) || args.some((arg) => arg.split('=')[0] === `--${flag}`);
  if (Object.keys(settings).length > 0 && passes('settings')) {
    return 'it has both settings and a --settings flag, and Claude Code keeps only the last. Put them all under settings.';
  }
  if (instructions.length > 0 && (passes('append-system-prompt-file') || passes('append-system-prompt'))) {
    return 'it has both instructions and a flag that appends to the system prompt. Use one.';
  }
  if (row.approve !== undefined && passes('permission-prompt-tool')) {
    return 'it has both approve and a --permission-prompt-tool flag, which would each answer the same prompts. Use one.';
  }
  return row.interactive ? conflictInTerminal(row) : undefined;
}

function conflictInTerminal({ trusted, sweep, prompt }: Row): string | undefined {
  if (!trusted)
    return "it is interactive with trusted: false, and the terminal doesn't start in a folder that isn't trusted.";
  if (sweep) return 'it is interactive with sweep, which needs the list of names that only print mode gives.';
  const isUntypable = (text: string) => text.trim() === '' || /[^\P{Cc}\t\r\n]/u.test(text);
  if (prompt.some(isUntypable))
    return "it is interactive, and a prompt that is blank or has a control character can't be typed.";
  return undefined;
}

export function argumentsFor(row: Row, version?: string): string[] {
  const own = ownArguments(row);
  const hasHookEvents = !semver.valid(version) || semver.gte(version ?? '', since.hookEvents);
  const driving = flagArguments({
    model: row.model ?? defaultModel,
    'debug-file': `${rootVariable}/${logFile}`,
    ...(!row.interactive && {
      'output-format': 'stream-json',
      verbose: true,
      'include-hook-events': hasHookEvents && !own.includes('--include-hook-events'),
      'input-format': (row.prompt.length > 1 || row.approve !== undefined) && 'stream-json',
      'permission-prompt-tool': row.approve !== undefined && 'stdio',
    }),
    tools: row.tools?.join(',') ?? false,
    'plugin-dir': row.plugins.map(pluginPath),
    settings: Object.keys(row.settings).length > 0 && row.settings,
    'append-system-prompt-file': row.instructions.length > 0 && `${rootVariable}/${instructionsFile}`,
  });
  return [...(row.interactive ? [] : ['-p']), ...driving, ...own];
}

export function configure({ row, url, key, live, version, files }: SessionSetup): Record<string, string> {
  return {
    ...offlineEnv,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: key,
    ...(row.interactive && terminalEnv),
    ...(Object.keys(row.guards).length > 0 && asDeveloper),
    // On macOS, Claude Code ignores TMPDIR. Elsewhere it would choose this folder anyway.
    CLAUDE_CODE_TMPDIR: row.env.TMPDIR || path.join(files.root, 'tmp'),
    // By default a failed request is tried eleven times over three minutes.
    ...((live || !triesFallback(row)) && { CLAUDE_CODE_MAX_RETRIES: live ? '2' : '0' }),
    ...(live && { CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: '1' }),
    // Older releases call GitHub and their vendor all the same. As a proxy, the loopback server refuses them.
    ...(semver.lt(version, '2.1.128') && { HTTPS_PROXY: url, NO_PROXY: '127.0.0.1,localhost' }),
  };
}

/** Moving to a fallback model counts as a retry, so a row that scripts an error for one keeps its retries. */
const triesFallback = (row: Row): boolean =>
  row.script.flat().some((step) => 'error' in step) &&
  ('fallbackModel' in { ...row.settings, ...row.managedSettings } ||
    ownArguments(row).some((arg) => arg.startsWith('--fallback-model')));

// Claude Code joins waiting prompts into one turn, so each prompt is held back until the one before has its result.
export const inputFor: Drivers['stdin'] = (prompts) => {
  if (prompts.length === 1) return { input: prompts };
  return { input: prompts.map(promptLine), isReady: (line) => parseMap(line)?.type === 'result' };
};
