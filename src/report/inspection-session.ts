import stringWidth from 'string-width';
import type { Inspection, SessionItem } from '../core/inspection.js';
import { groupBy } from '../support/json.js';
import { plural } from '../support/text.js';
import { type Block, line, list, oneLine, section, type Tone } from './blocks.js';

const nouns: Record<SessionItem['kind'], string> = {
  instructions: 'instruction file',
  skill: 'skill',
  command: 'command',
  agent: 'agent',
  hook: 'hook',
  server: 'server',
  tool: 'tool',
};
const tones: Record<SessionItem['state'], Tone | undefined> = {
  offered: undefined,
  deferred: undefined,
  'on demand': undefined,
  ignored: 'bad',
  'not offered': 'warn',
  'not checked': 'warn',
};
const mostNames = 8;
const mostBars = 10;
const labelWidth = 40;
const barWidth = 24;

export const formatCount = (count: number): string => count.toLocaleString('en-US');

export const labelOf = ({ kind, name, file }: Pick<SessionItem, 'kind' | 'name' | 'file'>): string =>
  `${kind === 'instructions' ? '' : `${kind} `}${name}${file === null ? ' (built in)' : ''}`;

/** A line for each kind and state. The harness's own items are only counted. */
export function itemBlocks({ items, model }: Inspection): Block[] {
  const groupsOf = (some: SessionItem[]) =>
    Object.keys(nouns).flatMap((kind) => {
      const byState = groupBy(
        some.filter((item) => item.kind === kind),
        ({ state }) => state,
      );
      return Object.keys(tones).flatMap((state) => {
        const group = byState.get(state);
        return group ? [group] : [];
      });
    });
  const countOf = (group: [SessionItem, ...SessionItem[]]) =>
    `${plural(group.length, nouns[group[0].kind])} ${group[0].state}`;
  const own = groupsOf(items.filter(({ file }) => file !== null));
  const builtIn = groupsOf(items.filter(({ file }) => file === null));
  return list([
    ...own.flatMap((group) => {
      const byReason = [...groupBy(group, ({ reason = '' }) => reason)];
      const lines = byReason.map(([reason, some]) => `${countOf(some)}: ${namesOf(some)}${reason && `. ${reason}`}`);
      const more = lines.length > mostNames ? [`${lines.length - mostNames} more reasons are in --json.`] : [];
      return [...lines.slice(0, mostNames), ...more].map((text) => line(text, tones[group[0].state]));
    }),
    ...(builtIn.length > 0 ? [line(`Built in: ${builtIn.map(countOf).join(', ')}`, 'dim')] : []),
    ...(model === null ? [] : [line(`Model: ${model}`, 'dim')]),
  ]);
}

function namesOf(items: SessionItem[]): string {
  const names = [...groupBy(items, ({ name }) => name)].map(([name, { length }]) =>
    length > 1 ? `${name} ×${length}` : name,
  );
  return [...names.slice(0, mostNames), ...(names.length > mostNames ? [`+${names.length - mostNames}`] : [])].join(
    ', ',
  );
}

/** The first request's bytes. The harness's own items have a chart to themselves, or they would hide the user's. */
export function contextBlocks({ context, items }: Inspection): Block[] {
  const total = Object.values(context).reduce((sum, bytes) => sum + bytes, 0);
  const own = items.filter(({ file }) => file !== null).map((item): Bar => [labelOf(item), item.bytes]);
  const builtIn = items
    .filter(({ file }) => file === null)
    .map(({ kind, name, bytes }): Bar => [`${kind} ${name}`, bytes]);
  return [
    ...section(`Context by source: ${formatCount(total)} bytes in the first request`, chart(Object.entries(context))),
    ...section('Your largest items', chart(own, mostBars)),
    ...section('The largest built-in items', chart(builtIn, mostBars / 2)),
  ];
}

type Bar = [label: string, bytes: number];

function chart(all: Bar[], most = all.length): Block[] {
  const sorted = all.filter(([, bytes]) => bytes > 0).sort((a, b) => b[1] - a[1]);
  const largest = sorted[0]?.[1];
  if (largest === undefined) return [];
  const shown = sorted.slice(0, most).map(([label, bytes]): Bar => [shorten(oneLine(label)), bytes]);
  const rest = sorted.slice(most);
  const restBar: Bar[] =
    rest.length > 0 ? [[`${rest.length} more`, rest.reduce((sum, [, size]) => sum + size, 0)]] : [];
  const rows = [...shown, ...restBar];
  const width = Math.max(...rows.map(([label]) => stringWidth(label)));
  const digits = Math.max(...rows.map(([, bytes]) => formatCount(bytes).length));
  const lines = rows.map(([label, bytes], index) => {
    const bar = index < shown.length ? ` ${'█'.repeat(Math.round((bytes / largest) * barWidth)) || '▏'}` : '';
    return `${label}${' '.repeat(width - stringWidth(label))}  ${formatCount(bytes).padStart(digits)}${bar}`;
  });
  return [{ kind: 'code', lines }];
}

/** Cuts from the middle, because paths and prefixed names differ at their ends. */
function shorten(label: string): string {
  if (stringWidth(label) <= labelWidth) return label;
  const characters = [...label];
  for (let kept = labelWidth / 2; ; kept--) {
    const short = `${characters.slice(0, kept - 1).join('')}…${characters.slice(-kept).join('')}`;
    if (stringWidth(short) <= labelWidth) return short;
  }
}
