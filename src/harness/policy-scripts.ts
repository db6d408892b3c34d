import path from 'node:path';
import { sha256, unique } from '../support/json.js';
import { plural } from '../support/text.js';
import type { StatedEntry } from './policy-entries.js';
import { prefixesUp, readBytes, resolveFrom, type Subject, statIn } from './subject.js';

const codeFile = /\.(\w*sh|[cm]?[jt]s|py|rb|pl|php|lua|ps1|jq|awk|go)$/;
const refusal = /\b(exit|return)\W{1,3}2\b|exitCode\s*=\s*2\b|["'`](deny|block|ask)\\?["'`]|\bblock["']?:\s*true/;
const mostScripts = 500;

/** The paths that a command or a script may name, without a variable or a substitution that they start with. */
const pathsIn = (text: string): string[] =>
  unique([
    ...(text.replace(/\$\{[^}\n]*\}|\$\w+/g, ' ').match(/[\w.~@+/-]+/g) ?? []),
    ...[...text.matchAll(/["'](?:\$\{[^}\n]*\}|\$\w+)?([^"'$\n]* [^"'$\n]*\.\w+)["']/g)].map(
      ([, quoted = '']) => quoted,
    ),
    ...[...text.matchAll(/^[ \t]*(?:from|import) \.?([\w.]+)/gm)].map(
      ([, name = '']) => `${name.replaceAll('.', '/')}.py`,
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
    .filter((file) => !/(^|\/)(node_modules|\.?venv)\//.test(file));
}

/** What a folder of hooks holds, apart from prose and from what a run leaves there. */
export const filesOfHooks = (files: string[], folder: RegExp): string[] =>
  files.filter((file) => folder.test(file) && !/\.(md|log|jsonl|pyc)$|\/\.gitkeep$/.test(file));

/**
 * One entry for each of these files, and for each script that they name in turn. A script that can refuse a call is
 * stricter than one that can't. `started` are those that are started by themselves, and so must be executable.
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
    const canRefuse = refusal.test(text.replace(/^[ \t]*(#|\/\/).*/gm, ''));
    const size =
      bytes.length < stats.size ? plural(stats.size, 'byte') : plural(text.trimEnd().split('\n').length, 'line');
    const traits = [isExecutable ? 'executable' : 'not executable', canRefuse ? 'has a refusal' : 'has no refusal'];
    entries.push({
      ...at,
      value: [size, `sha256 ${sha256(bytes).slice(0, 8)}`, ...traits].join(', '),
      digest: `${sha256(bytes)} ${stats.size} ${isExecutable}`,
      strictness: started.includes(file) && !isExecutable ? -1 : Number(canRefuse),
    });
    if (pending.size < mostScripts)
      for (const named of scriptsNamedIn(subject, text, [path.posix.dirname(file)])) pending.add(named);
  }
  return entries;
}
