import type { SessionItem } from '../core/inspection.js';
import type { TargetResult } from '../inspect/targets.js';
import { unique } from '../support/json.js';
import { type Block, type Line, line } from './blocks.js';

const isCompared = ({ kind, file }: SessionItem): boolean =>
  file !== null && (kind === 'skill' || kind === 'instructions');

/** The folder's skills and instruction files by harness. */
export function reachBlocks(results: TargetResult[], titles: string[]): Block[] {
  const files = unique(results.flatMap(({ items }) => items.filter(isCompared).map(({ file }) => file ?? ''))).sort();
  const stateOf = ({ items }: TargetResult, file: string): Line => {
    const own = items.filter(isCompared);
    const name = results.flatMap((result) => result.items).find((item) => item.file === file)?.name;
    const twin = own.find((item) => item.name === name && item.state === 'offered');
    const state = own.find((item) => item.file === file)?.state ?? 'not offered';
    if (state === 'offered') return line('✓ offered', 'good');
    if (state !== 'ignored' && state !== 'not offered') return line(state, 'warn');
    return twin ? line(`offered from ${twin.file}`) : line('✗ not offered', 'bad');
  };
  const rows = files.map((file) => [[line(file)], ...results.map((result) => [stateOf(result, file)])]);
  return rows.length > 0 ? [{ kind: 'table', head: ['File', ...titles], rows }] : [];
}
