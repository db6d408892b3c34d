import fs from 'node:fs';
import { attempt } from '../support/errors.js';
import { statOf } from '../support/files.js';

export interface Npmrc {
  /** The keys and values as written, in order. */
  settings: [key: string, value: string][];
  /** False if a line has a form that npm may read as any key, such as a quoted key or a section. */
  isPlain: boolean;
}

/** Reads the lines of an npmrc. A missing or unreadable file has none, as in npm. */
export function readLines(file: string | undefined): string[] {
  return attempt(() => (file && statOf(file)?.isFile() ? fs.readFileSync(file, 'utf8').split(/[\r\n]+/) : [])) ?? [];
}

export function parseNpmrc(lines: string[]): Npmrc {
  const matches = lines
    .filter((line) => !/^\s*([;#]|$)/.test(line))
    .map((line) => /^\s*(\/\/[^=]*?|[\w@:.-]+(?:\[\])?)\s*=(.*)$/.exec(line));
  return {
    settings: matches.flatMap((match) => (match ? [[match[1] ?? '', (match[2] ?? '').trim()]] : [])),
    isPlain: matches.every(Boolean),
  };
}

/** The settings that npm takes from `npm_config_*` variables. */
export const variableSettings = (): Npmrc['settings'] =>
  Object.entries(process.env).flatMap(([name, value]) => {
    const key = /^npm_config_(.+)$/i.exec(name)?.[1];
    return key && value ? [[key.replace(/(?!^)_/g, '-').toLowerCase(), value]] : [];
  });
