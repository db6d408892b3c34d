import type { Change } from '../../derive/compare.js';
import type { Block } from '../render/blocks.js';
import { causesOf } from './causes.js';
import { groupBlocks, groupCauses } from './list.js';

export const differenceTable = (changes: Change[], rowCount?: number): Block[] =>
  groupBlocks(groupCauses(causesOf(changes, () => false)), { rowCount });

export const rowChangeBlocks = (changes: Change[]): Block[] => differenceTable(changes);
