import type { Change } from '../derive/compare.js';
import type { Block } from './blocks.js';
import { changeBlocks } from './changes.js';

/** The differences between two rows: the table of changes without its column of rows, and the text diffs. */
export const rowChangeBlocks = (changes: Change[]): Block[] =>
  changeBlocks(changes, { rowCount: 1 }).flatMap((block, index, all): Block[] => {
    if (block.kind === 'table')
      return [{ ...block, head: block.head.slice(0, -1), rows: block.rows.map((row) => row.slice(0, -1)) }];
    // What precedes the table is advice about releases.
    return all.slice(0, index).some(({ kind }) => kind === 'table') ? [block] : [];
  });
