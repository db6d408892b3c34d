import fs from 'node:fs';
import path from 'node:path';
import { isNode, isScalar, isSeq, isMap as isYamlMap, LineCounter, parseDocument } from 'yaml';
import { statOf } from '../support/files.js';
import { isMap, type JsonObject } from '../support/json.js';
import type { Subject } from './inspector.js';

export type KeyPath = (string | number)[];

/** A place in one of the subject's files. */
export interface Place {
  file: string;
  line: number;
}

const largestFile = 2_000_000;

/** The text of one of the subject's files, or under `~/` of the home's. Empty if it is none, or very large. */
export function readText({ folder, home = '' }: Subject, file: string): string {
  const location = file.startsWith('~/') ? path.join(home, file.slice(2)) : path.join(folder, file);
  const stats = statOf(location);
  return stats?.isFile() && stats.size <= largestFile ? new TextDecoder().decode(fs.readFileSync(location)) : '';
}

/** Where a subject's file lies under a cell's root. */
export const inCell = (file: string): string => (file.startsWith('~/') ? `home/${file.slice(2)}` : `workspace/${file}`);

/** The reverse, for a path as a harness gives it. `undefined` if it is no file of the subject or the home. */
export function fromCell(file: string): string | undefined {
  const relative = file.replace(/^\$PROBE_ROOT\//, '');
  if (relative.startsWith('workspace/')) return relative.slice('workspace/'.length);
  return relative.startsWith('home/') ? `~/${relative.slice('home/'.length)}` : undefined;
}

/** The first line that holds a text, or else 1. */
export function lineWith(text: string, part: string): number {
  const at = part === '' ? -1 : text.indexOf(part);
  return at === -1 ? 1 : text.slice(0, at).split('\n').length;
}

/** Gives the line of a key in a JSON text, or of the nearest key above it that is there. */
export function jsonLines(text: string): (keys: KeyPath) => number {
  const lineCounter = new LineCounter();
  const document = parseDocument(text.replaceAll('\t', ' '), { lineCounter, uniqueKeys: false });
  return (keys) => {
    let node: unknown = document.contents;
    let offset = 0;
    for (const key of keys) {
      const pair = isYamlMap(node)
        ? node.items.findLast((item) => isScalar(item.key) && item.key.value === key)
        : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const mark = pair?.key ?? node;
      if (isNode(mark)) offset = mark.range?.[0] ?? offset;
    }
    return lineCounter.linePos(offset).line;
  };
}

export interface FrontMatter {
  /** What its author meant, also where it is no valid YAML or doesn't open the file. */
  values: JsonObject;
  lineOf(key: string): number;
}

export function readFrontMatter(text: string): FrontMatter {
  const lines = text.replace(/\r\n?/g, '\n');
  const source = /^\s*---[ \t]*\n(.*?)(?:\n---|$)/s.exec(lines)?.[1] ?? '';
  const document = parseDocument(source, { uniqueKeys: false, logLevel: 'silent' });
  const loose = [...source.matchAll(/^([\w-]+): +["']?(.*?)["']?\s*$/gm)].map(([, key, written]) => [key, written]);
  let parsed: unknown;
  try {
    parsed = document.errors.length === 0 ? document.toJS() : undefined;
  } catch {
    // An alias with no anchor, as in `paths: *.rs`.
  }
  return {
    values: isMap(parsed) ? parsed : Object.fromEntries(loose),
    lineOf: (key) => lines.split('\n').findIndex((line) => line.startsWith(`${key}:`)) + 1 || 1,
  };
}
