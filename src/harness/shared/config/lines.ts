import { isNode, isScalar, isSeq, isMap as isYamlMap, LineCounter, parseDocument } from 'yaml';
import type { KeyPath } from '../../../core/edit.js';

/** The number of the first line that holds `part`, or 1 if none does. */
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
