import { isNode, isScalar, isSeq, isMap as isYamlMap, LineCounter, parseDocument } from 'yaml';
import type { KeyPath } from '../../../core/edit.js';

/** The number of the line that an offset is on. */
export const lineAt = (text: string, offset = 0): number => text.slice(0, Math.max(offset, 0)).split('\n').length;

/** The number of the first line that holds `part`, or 1 if none does. */
export const lineWith = (text: string, part: string): number => lineAt(text, text.indexOf(part));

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
