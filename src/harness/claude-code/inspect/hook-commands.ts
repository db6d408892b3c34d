import path from 'node:path';
import { statOf } from '../../../support/files.js';
import { clip } from '../../../support/text.js';
import type { Finding, Subject, Trial } from '../../inspector.js';
import { sourcesOf } from '../sources.js';
import type { Hook } from './declared.js';

const interpreter = /^(sh|bash|zsh|node|python3?|ruby|perl|bun|uv run)$/;

/** The script that a command starts, relative to the subject, if it is one plain command and the script is the subject's. */
function scriptOf({ action, type, source }: Hook): { file: string; isDirect: boolean } | undefined {
  if (type !== 'command' || /[;&|`<>]|\$\(/.test(action)) return undefined;
  const words = (action.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/["']/g, ''));
  const [first = '', second = '', third = ''] = words;
  const isDirect = !interpreter.test(first) && !interpreter.test(`${first} ${second}`);
  const word = isDirect ? first : interpreter.test(first) ? second : third;
  const placed = word
    .replace(/^\$\{?CLAUDE_PROJECT_DIR(:-\.)?\}?\//, source.plugin ? '$/' : './')
    .replace(/^\$\{?CLAUDE_PLUGIN_ROOT\}?\//, source.plugin ? `./${source.plugin.prefix}` : '$/');
  const isRelativeInPlugin = source.plugin && placed === word;
  if (!placed.includes('/') || /^[/~-]|[$*=]/.test(placed) || isRelativeInPlugin) return undefined;
  const file = path.posix.normalize(placed);
  return file.startsWith('../') ? undefined : { file, isDirect };
}

/** What the disk alone shows of a hook's script. Nothing is run. */
export function checkScript(hook: Hook, { folder }: Subject): Finding | undefined {
  const script = scriptOf(hook);
  // What is built or installed may be missing from a checkout and there when it is needed.
  if (!script || /(^|\/)(node_modules|\.?venv|dist|build|target|vendor)\//.test(script.file)) return undefined;
  const stats = statOf(path.join(folder, script.file));
  const say = (cause: string, evidence: string, fix: string) => ({
    code: 'hook-failed',
    ...hook.commandAt,
    subject: hook.action,
    message: `The ${hook.event} hook can't run: ${script.file} ${cause}.`,
    evidence,
    fix,
  });
  if (!stats) return say('is missing', 'There is no such file.', 'Correct the path, or add the script.');
  if (!script.isDirect || stats.mode & 0o111) return undefined;
  return say(
    'is not executable',
    `Its mode is ${(stats.mode & 0o777).toString(8)}.`,
    `chmod +x ${script.file}, and commit that.`,
  );
}

/** How a hook's own command failed in a session that ran it. */
export function failureOf(hook: Hook, { reading, evidence }: Trial): { cause: string; said: string } | undefined {
  const expanded = hook.action.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, () =>
    path.join(evidence.root, 'workspace', hook.source.plugin?.prefix ?? '', '.').replace(/\/$/, ''),
  );
  const run = reading.hooks?.find(
    ({ name, command, outcome }) =>
      outcome !== 'ok' && name.split(':')[0] === hook.event && (command === hook.action || command === expanded),
  );
  if (!run) return undefined;
  const response = sourcesOf(evidence).events.all.find(
    ({ hook_name, stderr, outcome }) => hook_name === run.name && outcome === 'error' && stderr,
  );
  const lines = String(response?.stderr ?? '')
    .replaceAll(`${evidence.root}/workspace/`, '')
    .trim()
    .split('\n');
  const said = clip(lines.find((line) => /error|not found|no such/i.test(line)) ?? lines[0] ?? '', 200);
  // An interpreter that can't open or parse its script exits 2, which reads as a deliberate block.
  const isBrokenBlock = /can't open file|cannot open|syntax error/i.test(said);
  if (run.outcome === 'blocked')
    return isBrokenBlock ? { cause: 'it broke with status 2, which blocks every time', said } : undefined;
  return { cause: (run.cause ?? 'it failed').replaceAll(`${evidence.root}/workspace/`, ''), said };
}
