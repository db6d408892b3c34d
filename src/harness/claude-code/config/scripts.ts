import path from 'node:path';
import {
  fromTop,
  isInEmptySubmodule,
  isInHome,
  isOutside,
  prefixesUp,
  resolveFrom,
  type Subject,
  statIn,
} from '../../subject.js';
import { commandOf, type Hook, type Server } from './declared.js';

/** A file that a hook's command starts. */
export interface Script {
  file: string;
  /** Whether it is started by itself, and not by an interpreter. */
  isDirect: boolean;
  /** `undefined` if there is no such file. */
  mode?: number;
}

/** What a program may need of its user's machine, and a copy lacks. */
export interface Needs {
  ignoredFile: boolean;
  dependencies: boolean;
}

const interpreter = /^(sh|bash|zsh|node|python3?|ruby|perl|bun|uv run)$/;

/** The script that a command starts, if it is one plain command and the script is the repository's or the home's. */
export function scriptOf(subject: Subject, { action, type, source }: Hook): Script | undefined {
  if (type !== 'command' || /[;&|`<>]|\$\(/.test(action)) return undefined;
  const words = (action.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/["']/g, ''));
  const [first = '', second = '', third = ''] = words;
  const isDirect = !interpreter.test(first) && !interpreter.test(`${first} ${second}`);
  const word = isDirect ? first : interpreter.test(first) ? second : third;
  const [, base, rest = word] =
    /^(?:\$\{?(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT|HOME)(?::-\.)?\}?|~)\/(.*)/.exec(word) ?? [];
  // A hook that serves every project may name a script that only some have.
  const isOfProject = !source.plugin && !isInHome(source.file) && !path.isAbsolute(source.file);
  const folder =
    base === 'CLAUDE_PLUGIN_ROOT'
      ? source.plugin?.prefix.replace(/\/$/, '')
      : base === 'HOME' || word.startsWith('~/')
        ? isInHome(source.file)
          ? '~'
          : undefined
        : isOfProject
          ? ''
          : undefined;
  if (folder === undefined || !word.includes('/') || /^[/~-]|[$*=]/.test(rest)) return undefined;
  const file = resolveFrom(subject, folder, rest);
  if (isOutside(isInHome(file) ? file : fromTop(subject, file)) || isInEmptySubmodule(subject, file)) return undefined;

  return { file, isDirect, mode: statIn(subject, file)?.mode };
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
      (file) => isInEmptySubmodule(subject, file) || (statIn(subject, file)?.isFile() && !subject.files.includes(file)),
    ),
    dependencies: installed.some((folder) => statIn(subject, folder)),
  };
}

/** A session's copy has no installed dependencies, no variables and little of the home, so some failures are only its own. */
export function isFaultOfCopy(needs: Needs | undefined, command: string, said: string): boolean {
  const needsUser = /(^|[\s"'])~\/|\$\{?(?!CLAUDE_)[A-Z]\w+|\b(npx|uvx|bunx|pipx|docker|dlx)\b/.test(command);
  return (
    needsUser || Boolean(needs?.ignoredFile || (needs?.dependencies && /module|package|import|not found/i.test(said)))
  );
}
