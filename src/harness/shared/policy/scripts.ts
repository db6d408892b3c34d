import path from 'node:path';
import { parse } from 'unbash';
import { sha256, unique } from '../../../support/json.js';
import { matching } from '../../../support/path-pattern.js';
import { plural } from '../../../support/text.js';
import { prefixesUp, readBytes, resolveFrom, type Subject, statIn } from '../../subject.js';
import type { StatedEntry } from './entries.js';

const codeFile = /\.(\w*sh|[cm]?[jt]s|py|rb|pl|php|lua|ps1|jq|awk|go)$/;
const refusal = /\b(exit|return)\W{1,3}2\b|exitCode\s*=\s*2\b|["'`](deny|block|ask)\\?["'`]|\bblock["']?:\s*true/;
const installed = /(^|\/)(node_modules|\.?venv)\//;
const mostScripts = 500;
/** Files that are no part of a guard: prose, the output of a run, and a person's own variables. */
const noPartOfGuard = /\.(md|log|jsonl|pyc)$|(^|\/)\.(gitkeep|env(\..*)?)$/;

/** The words of a command or script that may be paths. A leading variable or substitution is cut off. */
const pathsIn = (text: string): string[] =>
  unique([
    ...(text.replace(/\$\{[^}\n]*\}|\$\w+/g, ' ').match(/[\w.~@+/-]+/g) ?? []),
    ...[...text.matchAll(/["'](?:\$\{[^}\n]*\}|\$\w+)?([^"'$\n]* [^"'$\n]*\.\w+)["']/g)].map(
      ([, quoted = '']) => quoted,
    ),
    ...[...text.matchAll(/^[ \t]*(?:from|import) \.?([\w.]*)(?: import \(?([\w, ]+))?/gm)].flatMap(
      ([, module = '', members = '']) =>
        ['', '__init__', ...(members.match(/\w+/g) ?? [])].map(
          (member) => `${path.posix.join(...module.split('.'), member)}.py`,
        ),
    ),
  ]).map((word) => word.replace(/^\/+/, ''));

/** The scripts that a text names, from any of these folders or from the top of the repository. */
export function scriptsNamedIn(subject: Subject, text: string, folders: string[]): string[] {
  const isScript = (file: string) =>
    statIn(subject, file)?.isFile() &&
    (codeFile.test(file) || readBytes(subject, file).subarray(0, 2).toString() === '#!');
  const bases = unique([...folders, '', prefixesUp(subject).at(-1) ?? '']);
  return pathsIn(text)
    .filter((word) => word.includes('/') || codeFile.test(word))
    .flatMap((word) => (word.startsWith('.') ? [word, `${word.replace(/\.js$/, '')}.ts`, `${word}.js`] : word))
    .flatMap((word) => bases.map((folder) => resolveFrom(subject, folder, word)).find(isScript) ?? [])
    .filter((file) => !installed.test(file));
}

/** The other files that a script reads: those that it sources or names in its folder, and the scripts of a glob. */
function filesReadBy(subject: Subject, script: string, text: string): string[] {
  const folder = path.posix.dirname(script);
  const top = prefixesUp(subject).at(-1) ?? '';
  const from = (bases: string[], words: string[]) =>
    words.flatMap((word) => bases.map((base) => resolveFrom(subject, base, word)));
  const sourced = (text.match(/(?<=(?:^|[;&|]|\bthen)[ \t]*(?:source|\.) )[^;&|\n]+/gm) ?? []).flatMap(pathsIn);
  // A script at the top lies among the project's own files, which are no part of the guard.
  const beside = ['./', top].includes(`${folder}/`) ? [] : pathsIn(text);
  const loops = text.replace(/\$\{[^}\n]*\}|\$\w+|["']/g, '').matchAll(/\bfor \w+ in .*?\/?((?:[\w.-]+\/)*\*[\w.]*)/g);
  const tests = [...loops].map(([, glob = '']) => matching(resolveFrom(subject, folder, glob)));
  return [
    ...from([folder, '', top], sourced),
    ...from([folder], beside).filter((file) => file.startsWith(`${folder}/`)),
    ...subject.files.filter((file) => tests.some((test) => test(file)) && codeFile.test(file)),
  ].filter((file) => !noPartOfGuard.test(file) && !installed.test(file) && statIn(subject, file)?.isFile());
}

/** A script's code without its comments. A shell script also loses what follows an unconditional `exit`. */
function reachedCode(file: string, text: string): string {
  const isShell = /\.\w*sh$/.test(file) || /^#!.*sh\b/.test(text);
  const end = isShell
    ? parse(text).commands.find(({ command }) => command.type === 'Command' && command.name?.text === 'exit')?.end
    : undefined;
  return text.slice(0, end).replace(/^[ \t]*(#|\/\/).*/gm, '');
}

/** The files in a folder of hooks, except prose and the output of a run. */
export const filesOfHooks = (files: string[], folder: RegExp): string[] =>
  files.filter((file) => folder.test(file) && !noPartOfGuard.test(file));

/**
 * One entry for each of these files, and for each script that they name in turn. A script that can refuse a call is
 * stricter than one that can't. `started` lists the scripts that run without an interpreter, and so must be executable.
 */
export function scriptEntries(subject: Subject, files: string[], started: string[] = []): StatedEntry[] {
  const pending = new Set(files);
  const entries: StatedEntry[] = [];
  for (const file of pending) {
    const stats = statIn(subject, file);
    const at = { kind: 'script', name: file, file, line: 1 } as const;
    if (!stats?.isFile()) {
      entries.push({ ...at, value: 'missing', strictness: -1 });
      continue;
    }
    const bytes = readBytes(subject, file);
    const text = bytes.toString();
    const isExecutable = (stats.mode & 0o100) !== 0;
    const canRefuse = refusal.test(reachedCode(file, text));
    const size =
      bytes.length < stats.size ? plural(stats.size, 'byte') : plural(text.trimEnd().split('\n').length, 'line');
    const traits = [isExecutable ? 'executable' : 'not executable', canRefuse ? 'has a refusal' : 'has no refusal'];
    entries.push({
      ...at,
      value: [size, `sha256 ${sha256(bytes).slice(0, 8)}`, ...traits].join(', '),
      digest: `${sha256(bytes)} ${stats.size} ${isExecutable}`,
      strictness: started.includes(file) && !isExecutable ? -1 : Number(canRefuse),
    });
    if (pending.size >= mostScripts) continue;
    const named = [...scriptsNamedIn(subject, text, [path.posix.dirname(file)]), ...filesReadBy(subject, file, text)];
    for (const other of named) pending.add(other);
  }
  return entries;
}
