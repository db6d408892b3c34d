import type { Change } from '../../derive/compare.js';
import type { Block } from '../render/blocks.js';
import { changeBlocks } from './list.js';

/** Changes between two things that are no releases of one harness, and so without the advice that precedes the table. */
export function differenceTable(changes: Change[], rowCount: number): Block[] {
  const blocks = changeBlocks(changes, { rowCount });
  return blocks.slice(
    Math.max(
      0,
      blocks.findIndex(({ kind }) => kind === 'table'),
    ),
  );
}

/** The differences between two rows: the table without its column of rows, and the text diffs. */
export const rowChangeBlocks = (changes: Change[]): Block[] =>
  differenceTable(changes, 1).map((block) =>
    block.kind === 'table'
      ? { ...block, head: block.head.slice(0, -1), rows: block.rows.map((row) => row.slice(0, -1)) }
      : block,
  );
