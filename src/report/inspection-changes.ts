import type { Difference, ItemChange } from '../inspect/compare.js';
import { type Block, type Line, line, list, paragraph } from './blocks.js';
import { formatCount, labelOf } from './inspection-session.js';

const mostOfOneSort = 10;

/** What a branch or an upgrade changes in what the session gets. */
export function differenceBlocks({ items, context, model, goneFindings }: Difference): Block[] {
  const sorted = items.toSorted((a, b) => Math.abs(growthOf(b)) - Math.abs(growthOf(a)));
  const itemLines = (['Added', 'Removed', 'Changed', 'Resized'] as const).flatMap((sort) =>
    capped(
      sort,
      sorted.filter((item) => sortOf(item) === sort).map((item) => `${labelOf(item)}: ${describe(item)}`),
    ),
  );
  const sources = Object.entries(context)
    .sort(([, a], [, b]) => Math.abs(b.to - b.from) - Math.abs(a.to - a.from))
    .map(([source, { from, to }]) => line(`Context, ${source}: ${sizes(from, to)}`));
  const lines = [
    ...(model ? [line(`Model: ${model.from ?? 'unknown'} → ${model.to ?? 'unknown'}`, 'changed')] : []),
    ...itemLines,
    ...sources,
    ...capped(
      'No longer found',
      goneFindings.map(({ file, code }) => `in ${file}: ${code}`),
    ),
  ];
  return lines.length > 0 ? list(lines) : [paragraph('The session gets the same items, at the same sizes.')];
}

const capped = (lead: string, texts: string[]): Line[] => [
  ...texts.slice(0, mostOfOneSort).map((text) => line(`${lead} ${text}`)),
  ...(texts.length > mostOfOneSort ? [line(`${lead}: ${texts.length - mostOfOneSort} more, in --json`, 'dim')] : []),
];

const growthOf = ({ from, to }: ItemChange): number => (to?.bytes ?? 0) - (from?.bytes ?? 0);

function sortOf({ from, to }: ItemChange): string {
  if (!from) return 'Added';
  if (!to) return 'Removed';
  return from.state === to.state ? 'Resized' : 'Changed';
}

function describe({ from, to }: ItemChange): string {
  if (from && to) {
    const state = from.state === to.state ? [] : [`${from.state} → ${to.state}`];
    return [...state, ...(from.bytes === to.bytes ? [] : [sizes(from.bytes, to.bytes)])].join(', ');
  }
  const only = from ?? to;
  return `${from ? 'was ' : ''}${only?.state}${only?.bytes ? `, ${formatCount(only.bytes)} bytes` : ''}`;
}

const sizes = (from: number, to: number): string =>
  `${formatCount(from)} → ${formatCount(to)} bytes (${to > from ? '+' : ''}${formatCount(to - from)})`;
