import { TomlError } from 'smol-toml';
import type { ConfigFile } from '../../config-file.js';
import { readText, type Subject } from '../../subject.js';
import { parseConfig, parseToml } from '../files.js';

export function readTomlFile(subject: Subject, file: string): ConfigFile {
  const text = readText(subject, file);
  return { file, text, value: parseConfig(text) };
}

/** The line that sets a key, or the nearest key above it that is there. */
export function tomlLineOf(text: string, keys: string[]): number {
  const split = (dotted: string) => dotted.split('.').map((key) => key.trim().replace(/^["']|["']$/g, ''));
  let table: string[] = [];
  let best = { line: 1, depth: 0 };
  for (const [index, line] of text.split('\n').entries()) {
    const [, header, key] = /^\s*(?:\[+([^\]]+)\]+\s*(?:#.*)?$|([^=#]+)=)/.exec(line.trimEnd()) ?? [];
    if (header) table = split(header);
    const own = key ? [...table, ...split(key)] : table;
    const depth = Math.min(own.length, keys.length);
    if (depth > best.depth && own.slice(0, depth).every((part, at) => part === keys[at]))
      best = { line: index + 1, depth };
  }
  return best.line;
}

export function syntaxFault(text: string): { line: number; cause: string } {
  try {
    parseToml(text);
    return { line: 1, cause: '' };
  } catch (error) {
    if (!(error instanceof TomlError)) return { line: 1, cause: String(error) };
    return { line: error.line, cause: error.message.split('\n')[0] ?? '' };
  }
}

/** A text of probe's own that fails to parse on the same line. */
export const brokenLike = ({ text }: ConfigFile): string => `${'\n'.repeat(syntaxFault(text).line - 1)}= =\n`;
