import fs from 'node:fs';
import path from 'node:path';
import { type Warning, warning } from '../../../core/codes.js';
import { RunError } from '../../../support/errors.js';
import { isInside, statOf } from '../../../support/files.js';
import { filterMap, type JsonObject, mapAt, merge } from '../../../support/json.js';
import type { Prepared, SessionSetup } from '../../harness.js';
import { parseSettings, settingsFiles, stateFile, workingFolders } from '../config/settings-files.js';

/** Variables that pick another address, provider or proxy. In a settings file they override the process's own. */
const redirecting =
  /^(ANTHROPIC_(BASE_URL|UNIX_SOCKET)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|GATEWAY|ANTHROPIC_\w+)|CLAUDE_CODE_(HTTPS?_PROXY|PROXY_URL)|(HTTPS?|ALL|https?|all)_(PROXY|proxy))$/;

export function prepare(setup: SessionSetup, args: string[]): Prepared {
  if (setup.row.trusted) trust(setup);
  return keepRequestsHere(setup, args);
}

/** Records what accepting the trust dialog would. In a repository, Claude Code asks about its top folder. */
function trust({ row, files, key }: SessionSetup): void {
  const file = stateFile(row, files.root);
  const state = parseSettings(files.read(file) ?? '{}');
  if (!state) throw new RunError(`${file} is not a JSON object, so probe can't mark the working folder as trusted.`);
  const [cwd = '', ...above] = workingFolders(row, files.root);
  const top = above.find((folder) => fs.existsSync(path.join(folder, '.git')));
  const projects = [cwd, top ?? cwd].map((folder) => [folder, { hasTrustDialogAccepted: true }]);
  // A terminal would also ask for a theme, and whether to use the key. It knows a key by its last 20 characters.
  const approved = [(row.env.ANTHROPIC_API_KEY ?? key).slice(-20)];
  const welcomed: JsonObject = row.interactive
    ? { hasCompletedOnboarding: true, customApiKeyResponses: { approved } }
    : {};
  files.write(file, JSON.stringify(merge(state, { ...welcomed, projects: Object.fromEntries(projects) })));
}

/**
 * Takes the redirecting variables out of the cell's copy of each settings file. Overriding them with --settings is not
 * safe, because one invalid value beside them drops the whole override.
 */
function keepRequestsHere({ row, files }: SessionSetup, args: string[]): Prepared {
  const warnings: Warning[] = [];
  const clean = (text: string | undefined, origin: string) => withoutRedirects(text, origin, warnings);
  for (const file of [...settingsFiles(row, files.root), stateFile(row, files.root)]) {
    const cleaned = isInside(files.root, file) ? clean(readSettings(file), file) : undefined;
    if (cleaned !== undefined) files.replace(file, cleaned);
  }
  const cleanFlag = (value: string) => {
    const isInline = value.startsWith('{') || parseSettings(value) !== undefined;
    return clean(isInline ? value : readSettings(path.resolve(files.root, row.cwd, value)), '--settings') ?? value;
  };
  const cleanedArgs = args.map((arg, index) => {
    if (arg.startsWith('--settings=')) return `--settings=${cleanFlag(arg.slice('--settings='.length))}`;
    return args[index - 1] === '--settings' ? cleanFlag(arg) : arg;
  });
  return { args: cleanedArgs, warnings };
}

/** Claude Code reads settings as UTF-16 if they open with its little-endian byte-order mark. */
function readSettings(file: string): string | undefined {
  if (!statOf(file)?.isFile()) return undefined;
  const bytes = fs.readFileSync(file);
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');
}

/** The settings without their redirecting variables, or undefined if they have none. */
export function withoutRedirects(text: string | undefined, origin: string, warnings: Warning[]): string | undefined {
  const settings = parseSettings(text);
  const env = mapAt(settings?.env);
  const names = Object.keys(env).filter((name) => redirecting.test(name) && !/^(0|false|)$/.test(String(env[name])));
  if (names.length === 0) return undefined;
  const message = `${origin} sets ${names.join(', ')}, which would take the model's requests away from probe's server. The session ran without that.`;
  warnings.push(warning('env-overridden', message));
  return JSON.stringify({ ...settings, env: filterMap(env, (name) => !names.includes(name)) }, null, 2);
}
