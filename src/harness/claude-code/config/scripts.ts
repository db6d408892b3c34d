import path from 'node:path';
import { isFileIn } from '../../shared/config/survey.js';
import { type HookCode, readHookCode } from '../../shared/hooks/code.js';
import { nodesOf } from '../../shared/hooks/shell.js';
import { isInEmptySubmodule, isInHome, prefixesUp, resolveFrom, type Subject, statIn } from '../../subject.js';
import { commandOf, frontMatterHooks, type Hook, type Server } from './declared.js';
import type { Definition } from './definitions.js';

/** A file that a hook's command starts. */
export interface Script {
  file: string;
  /** Whether the command starts the file directly, and not through an interpreter. */
  isDirect: boolean;
  /** `undefined` if there is no such file. */
  mode?: number;
}

/** What a program may need of its user's machine, and a copy lacks. */
export interface Needs {
  ignoredFile: boolean;
  dependencies: boolean;
}

/** Reads the code that each hook would run, also for hooks in front matter. Only a command hook has code. */
export const surveyHookCode = (subject: Subject, hooks: Hook[], definitions: Definition[]): Map<Hook, HookCode[]> =>
  new Map([...hooks, ...definitions.flatMap(frontMatterHooks)].map((hook) => [hook, codeOf(subject, hook)]));

function codeOf(subject: Subject, hook: Hook): HookCode[] {
  const { type, source, entry } = hook;
  if (type !== 'command' || typeof entry.command !== 'string' || entry.shell === 'powershell') return [];
  // A hook that serves every project may name a script that only some have.
  const project = source.plugin || isInHome(source.file) || path.isAbsolute(source.file) ? undefined : '';
  const ofSkill = source.file.endsWith('/SKILL.md') ? path.posix.dirname(source.file) : undefined;
  return readHookCode(subject, commandLineOf(hook), {
    cwd: project,
    variables: {
      CLAUDE_PROJECT_DIR: project,
      CLAUDE_PLUGIN_ROOT: source.plugin?.prefix.replace(/\/$/, '') ?? ofSkill,
      HOME: isInHome(source.file) ? '~' : undefined,
    },
  });
}

/** A hook with `args` has no shell: each word is passed as it is, but for the folders that Claude Code fills in. */
function commandLineOf({ entry: { command, args } }: Hook): string {
  if (!Array.isArray(args)) return String(command);
  const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`.replace(/\$\{CLAUDE_\w+\}/g, `'"$&"'`);
  return [command, ...args].map((word) => quoted(String(word))).join(' ');
}

/** The script that a command starts whenever it runs, if that is the repository's or the home's. */
export const scriptOf = (subject: Subject, hook: Hook): Script | undefined => scriptIn(codeOf(subject, hook));

export function scriptIn([command, started]: HookCode[]): Script | undefined {
  if (!command?.shell || !started?.file || !started.call || started.start === 'sourced') return undefined;
  const { file, start, mode, call, interpreter } = started;
  const before = nodesOf(command.shell, 'Command').filter(({ node }) => node.pos < call.node.pos);
  const isCertain =
    before.every(({ node }) => /^(cd|cat|jq|echo|printf|export|)$/.test(node.name?.value ?? '')) &&
    call.above.every((node) =>
      node.type === 'AndOr' ? !node.operators.includes('||') : /^(Statement|Script|Pipeline)$/.test(node.type),
    );
  // Node finds a script whose ending is left out.
  const mayHaveEnding =
    mode === undefined && /^(node|bun|tsx|ts-node)$/.test(interpreter ?? '') && !/\.[cm]?[jt]s$/.test(file);
  return isCertain && !mayHaveEnding ? { file, isDirect: start === 'direct', mode } : undefined;
}

export function needsOf(subject: Subject, program: Hook | Server): Needs {
  const command = 'action' in program ? program.action : commandOf(program);
  const files = command
    .replace(/["']|\$\{?CLAUDE_\w+\}?\//g, '')
    .split(/\s+/)
    .filter((word) => word.includes('/') && !/^[/~]/.test(word))
    .map((word) => resolveFrom(subject, '', word));
  const installed = prefixesUp(subject).flatMap((prefix) =>
    ['node_modules', '.venv', 'venv', 'vendor'].map((name) => prefix + name),
  );
  return {
    ignoredFile: files.some(
      (file) => isInEmptySubmodule(subject, file) || (isFileIn(subject, file) && !subject.files.includes(file)),
    ),
    dependencies: installed.some((folder) => statIn(subject, folder)),
  };
}

/**
 * Whether a failure may be the copy's own: a copy has no installed dependencies, no variables and little of the home.
 */
export function isFaultOfCopy(needs: Needs | undefined, command: string, said: string): boolean {
  const needsUser = /(^|[\s"'])~\/|\$\{?(?!CLAUDE_)[A-Z]\w+|\b(npx|uvx|bunx|pipx|docker|dlx)\b/.test(command);
  return (
    needsUser || Boolean(needs?.ignoredFile || (needs?.dependencies && /module|package|import|not found/i.test(said)))
  );
}
