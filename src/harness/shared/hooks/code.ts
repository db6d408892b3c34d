import path from 'node:path';
import {
  fromTop,
  isInEmptySubmodule,
  isInHome,
  isOutside,
  readText,
  resolveFrom,
  type Subject,
  statIn,
} from '../../subject.js';
import {
  hasOtherInput,
  nodesOf,
  readShell,
  type ShellNode,
  type ShellText,
  shellReadsInput,
  valuesIn,
} from './shell.js';

// Reads what a hook's command would run, as far as the disk shows it. Nothing is run.

/** A hook's command, a script that it starts, or a text that it gives to an interpreter. */
export interface HookCode {
  /** `undefined` for a text that stands in the hook's own command. */
  file?: string;
  /** How many lines of the file come before the text. */
  offset: number;
  text: string;
  /** Set if the text is a shell's. */
  shell?: ShellText;
  /** The program that reads the text, such as `sh` or `python3`. `undefined` is the shell in which the harness starts hooks. */
  interpreter?: string;
  start: 'command' | 'direct' | 'interpreter' | 'sourced' | 'inline';
  /** `undefined` if there is no such file, or the text is no file. */
  mode?: number;
  /** The script's path as the calling command wrote it, without quotes. */
  written?: string;
  parent?: HookCode;
  /** The parent's command that starts this code. */
  call?: ShellNode;
  hasArguments: boolean;
  /** Whether the code's standard input is the event's JSON. */
  getsInput: boolean;
  /** Whether the code loads other code that probe couldn't read, which may set any variable. */
  isOpaque?: boolean;
}

/** The folders from which a hook's paths start. They are spelt as in a survey, where the inspected folder is empty. */
interface HookFolders {
  /** `undefined` for a hook that serves every project. */
  cwd?: string;
  /** Variable -> the folder that it names. */
  variables: Record<string, string | undefined>;
}

const shells = /^(sh|bash|dash|zsh|ksh)$/;
const interpreters = /^(sh|bash|dash|zsh|ksh|node|python[\d.]*|py|ruby|perl|php|bun|deno|tsx|ts-node)$/;
const wrappers = /^(exec|env|command|nohup|nice|g?timeout|npx|bunx)$/;
const runners = /^(uv|poetry|pipenv|bun|deno) run$|^(pnpm|bundle) exec$/;
const importsOwnCode =
  /(require\(|from |import\()['"]\.|\bsys\.path\b|^\s*(from|import) (\.|_[a-z]|\w*(lib\b(?<!(path|hash|url|context|diff|import|z|toml)lib)|utils?|common|helpers?|hook))/m;
const mostPieces = 40;

/** Returns the command and then each piece of code that it starts. A piece comes before those that it starts. */
export function readHookCode(subject: Subject, command: string, folders: HookFolders): [HookCode, ...HookCode[]] {
  const shell = readShell(command);
  const first: HookCode = { offset: 0, text: command, shell, start: 'command', hasArguments: false, getsInput: true };
  const pieces: [HookCode, ...HookCode[]] = [first];
  const follow = (code: HookCode, outer: HookFolders) => {
    const here = { cwd: outer.cwd, variables: { ...outer.variables } };
    for (const call of code.shell?.nodes ?? []) {
      const { node } = call;
      if (node.type === 'Assignment' && node.value.type === 'Word')
        here.variables[node.name] = locate(subject, node.value.value, here, code);
      if (node.type !== 'Command') continue;
      const [program, target = ''] = valuesIn(node);
      if (program === 'cd' || program === 'pushd') here.cwd = locate(subject, target, here, code);
      const started = startedBy(subject, call, code, here);
      if ((program === '.' || program === 'source') && started?.mode === undefined) code.isOpaque = true;
      if (!started || pieces.length >= mostPieces) continue;
      if (started.start !== 'inline' && pieces.some(({ file }) => file === started.file)) continue;
      pieces.push(started);
      follow(started, here);
    }
  };
  follow(first, folders);
  return pieces;
}

function startedBy(subject: Subject, call: ShellNode, parent: HookCode, folders: HookFolders): HookCode | undefined {
  if (call.node.type !== 'Command') return undefined;
  const [program = '', ...args] = withoutWrappers(valuesIn(call.node));
  const name = path.posix.basename(program);
  const common = { parent, call, getsInput: parent.getsInput && !hasOtherInput(call) };
  const isSourced = program === '.' || program === 'source';
  const isInterpreted = interpreters.test(name) || name === 'runner';
  const at = args.findIndex((arg) => !arg.startsWith('-'));
  const options = at === -1 ? args : args.slice(0, at);
  const hereDoc = call.node.redirects.find((redirect) => redirect.type === 'HereDoc');
  const isInline = options.some((option) =>
    (shells.test(name) ? /^-\w*c$/ : /^(-[cep]|-pe|--eval|--print)$/).test(option),
  );
  if (isInterpreted && (isInline || (hereDoc && (at === -1 || options.includes('-'))))) {
    const text = (isInline ? args[at] : hereDoc?.body.text) ?? '';
    return {
      ...common,
      file: parent.file,
      offset: parent.offset + call.line - (isInline ? 1 : 0),
      text,
      shell: shells.test(name) ? readShell(text) : undefined,
      interpreter: name,
      start: 'inline',
      hasArguments: args.length > options.length + (isInline ? 1 : 0),
    };
  }
  if (isInterpreted && options.some((option) => /^(-[mronWX]|--(require|import|loader|check))$/.test(option)))
    return undefined;
  const written = isSourced || isInterpreted ? args[at] : program;
  if (!written || !(written.includes('/') || (isInterpreted && /\.\w+$/.test(written)) || written.startsWith('$')))
    return undefined;
  const file = locate(subject, written, folders, parent);
  const stats = file === undefined ? undefined : statIn(subject, file);
  if (!file || stats?.isDirectory() || (!stats && !/\/|\.\w+$/.test(written))) return undefined;
  const saved = readText(subject, file);
  const text = saved.includes('\0') ? '' : saved;
  const own = isSourced ? parent.interpreter : isInterpreted ? name : shebangOf(text);
  const isShell = own === undefined ? !/\.(py|[cm]?[jt]s|rb|pl|ps1|cmd|bat)$/.test(file) : shells.test(own);
  return {
    ...common,
    file,
    offset: 0,
    text,
    written,
    mode: stats?.mode,
    shell: isShell ? readShell(text.replaceAll('\r\n', '\n')) : undefined,
    // A shell reads a file with no #! line itself.
    interpreter: own ?? parent.interpreter,
    isOpaque: !isShell && importsOwnCode.test(text),
    start: isSourced ? 'sourced' : isInterpreted ? 'interpreter' : 'direct',
    hasArguments: args.length > (written === program ? 0 : at + 1) || (isSourced && parent.hasArguments),
  };
}

/** A command's words from the program that does the work. `uv run x.py` gives `runner x.py`. */
function withoutWrappers(words: string[]): string[] {
  const [first = '', second] = words;
  const isRunner = runners.test(`${first} ${second}`);
  if (first === 'command' && second?.startsWith('-')) return [];
  if (!isRunner && !wrappers.test(path.posix.basename(first))) return words;
  const rest = words.slice(isRunner ? 2 : 1);
  const takesValue = /^(--(with|project|directory|python|env-file)|-[up])$/;
  const at = rest.findIndex(
    (word, index) => !/^-|^\w+=|^[\d.]+[smh]?$/.test(word) && !takesValue.test(rest[index - 1] ?? ''),
  );
  if (at === -1 || rest.includes('--directory')) return [];
  const inner = rest.slice(at);
  const isScript = /\.(py|[cm]?[jt]s)$/.test(inner[0] ?? '') && (isRunner || first.endsWith('x'));
  if (isScript) return ['runner', ...inner];
  // npx and bunx take any other word for a package.
  if (first.endsWith('x') && !interpreters.test(inner[0] ?? '')) return [];
  return withoutWrappers(inner);
}

/** The program that a script's first line names. */
export function shebangOf(text: string): string | undefined {
  const words = /^#!(.*)/.exec(text)?.[1]?.trim().split(/\s+/);
  return words?.map((word) => path.posix.basename(word)).find((word) => word !== 'env' && !word.startsWith('-'));
}

const ownFolder = String.raw`\$\(dirname (?:-- )?"?\$\{?(?:0|BASH_SOURCE(?:\[0\])?)\}?"?\)|\$\{(?:0|BASH_SOURCE(?:\[0\])?)%/\*\}`;
const atOwnFolder = new RegExp(
  String.raw`^(?:${ownFolder}|\$\(\s*cd (?:-- )?"?(?:${ownFolder})([\w/.]*)"?[^)]*pwd[^)]*\))(/.*|)$`,
);

/** The file or folder that a word names. `undefined` if it can't be known, or lies outside the repository and the home. */
function locate(subject: Subject, word: string, folders: HookFolders, code: HookCode): string | undefined {
  const [folder, rest = ''] = splitAtFolder(subject, word, folders, code);
  if (folder === undefined || /[$*=`\\{]/.test(rest)) return undefined;
  const found = resolveFrom(subject, folder, `./${rest}`);
  if (isOutside(isInHome(found) ? found : fromTop(subject, found))) return undefined;
  return isInEmptySubmodule(subject, found) ? undefined : found;
}

/** Splits a word into the folder at which it starts and the path from there. */
function splitAtFolder(subject: Subject, word: string, { cwd, variables }: HookFolders, { file }: HookCode) {
  const own = atOwnFolder.exec(word.replace(/\(\s+/g, '(').replace(/\s+\)/g, ')'));
  if (own) return [file && path.posix.dirname(file), `${own[1] ?? ''}${own[2]}`];
  const top = /^\$\(git rev-parse --show-toplevel[^)]*\)(\/.*|)$/.exec(word);
  if (top) return [cwd === undefined ? undefined : path.posix.relative(`/${subject.start}`, '/'), top[1]];
  const named = /^(?:~|\$(\w+)|\$\{(\w+)(?::?-(?:[^{}]|\{\w+\})*)?\})(\/.*|)$/.exec(word);
  if (!named) return [/^[/~-]|^[A-Za-z]:/.test(word) ? undefined : cwd, word];
  const name = named[1] ?? named[2] ?? 'HOME';
  if (name === 'PWD') return [cwd, named[3]];
  return [Object.hasOwn(variables, name) ? variables[name] : undefined, named[3]];
}

/** Blanks the comments and Python docstrings of a piece that is not shell code. Each line keeps its number. */
export const withoutComments = ({ text }: HookCode): string =>
  text.replace(
    /^[ \t]*(?:r?"""[\s\S]*?"""|r?'''[\s\S]*?'''|\/\*[\s\S]*?\*\/)|(?:^|[ \t])(?:#|\/\/)(?:[ \t!].*|$)|^[ \t]*(?:#|\/\/).*/gm,
    (comment) => comment.replace(/[^\n]/g, ''),
  );

/** The text of any piece without its comments. Each line keeps its number. */
export const uncommentedText = (code: HookCode): string =>
  code.shell ? code.text.replace(/^[ \t]*#.*/gm, '') : withoutComments(code);

/** Whether a piece reads the event's JSON. */
export const readsInput = (code: HookCode): boolean =>
  code.getsInput &&
  (code.shell
    ? shellReadsInput(code.shell)
    : /stdin|\b(readFileSync|readSync|open)\(\s*0\b|fileinput|\binput\(\)|\bARGF\b|php:\/\/input/i.test(
        withoutComments(code),
      ));

/** The shell commands of a piece, each as its words. */
export const callsIn = ({ shell }: HookCode): string[][] =>
  shell ? nodesOf(shell, 'Command').map(({ node }) => valuesIn(node)) : [];
