import type { Difference, ItemChange } from '../../inspect/compare.js';
import type { PolicyChange } from '../../inspect/policy.js';
import type { BaseDifference } from '../../inspect/targets.js';
import { clip, formatCount, shellQuote } from '../../support/text.js';
import { type Block, code, type Line, line, list, paragraph } from '../render/blocks.js';
import { itemLabel } from './session.js';

const mostOfOneSort = 10;

/** What a branch or an upgrade changes: first in what a session may do, and then in what it gets. */
export function differenceBlocks(difference: Difference | BaseDifference): Block[] {
  const lines = sessionLines(difference);
  if ('policy' in difference && difference.policy.length > 0) return [...policyBlocks(difference), ...list(lines)];
  return lines.length > 0 ? list(lines) : [paragraph('The session gets the same items, at the same sizes.')];
}

/** Only the list of what is tightened is ever cut short. */
function policyBlocks({ policy, ref }: BaseDifference): Block[] {
  const textsOf = (wanted: PolicyChange['effect']) =>
    policy.filter(({ effect }) => effect === wanted).map(describePolicyChange);
  return [
    ...list([
      ...textsOf('loosens').map((text) => line(`Loosened: ${text}`, 'bad')),
      ...textsOf('unknown').map((text) => line(`To review: ${text}`, 'warn')),
      ...firstLines('Tightened:', textsOf('tightens')),
    ]),
    paragraph('To see which routes to your files and commands this opens or closes:'),
    ...code([`probe guard --base ${shellQuote(ref)}`], 'sh'),
  ];
}

function describePolicyChange({ kind, name, from, to, file, line: number, isFileDropped }: PolicyChange): string {
  const value = from ?? to ?? '';
  const label =
    kind === 'rule' ? `rule ${name}` : /^(hook|script|server)$/.test(kind) && name !== file ? `${kind} ${name}` : name;
  const place = name === file ? '' : ` (${file}${to === null ? '' : `:${number}`})`;
  if (from !== null && to !== null && name === file) return `${label} changed: ${differingParts(from, to)}`;
  if (from !== null && to !== null)
    return `${label}: ${from === to ? 'changed in a value that is not shown' : `${from} → ${to}`}${place}`;
  const removed = name === file ? 'gone, or no longer used' : 'removed';
  const gone = isFileDropped ? 'lost, since its file is now ignored' : removed;
  const what = to === null ? gone : 'added';
  if (kind === 'rule') return `${value} ${label} ${what}${place}`;
  return `${label} ${what}${value && `${to === null ? '; was' : ':'} ${clip(value, 300)}`}${place}`;
}

/** The value of a script is a list of its traits, of which only the differing ones are shown. */
function differingParts(from: string, to: string): string {
  const only = (own: string, other: string) => own.split(', ').filter((part) => !other.split(', ').includes(part));
  return `${only(from, to).join(', ')} → ${only(to, from).join(', ')}`;
}

function sessionLines({ items, context, model, goneFindings }: Difference): Line[] {
  const sorted = items.toSorted((a, b) => Math.abs(growthOf(b)) - Math.abs(growthOf(a)));
  const itemLines = (['Added', 'Removed', 'Changed', 'Resized'] as const).flatMap((sort) =>
    firstLines(
      sort,
      sorted.filter((item) => sortOf(item) === sort).map((item) => `${itemLabel(item)}: ${describeItemChange(item)}`),
    ),
  );
  const sources = Object.entries(context)
    .sort(([, a], [, b]) => Math.abs(b.to - b.from) - Math.abs(a.to - a.from))
    .map(([source, { from, to }]) => line(`Context, ${source}: ${describeSizes(from, to)}`));
  return [
    ...(model ? [line(`Model: ${model.from ?? 'unknown'} → ${model.to ?? 'unknown'}`, 'changed')] : []),
    ...itemLines,
    ...sources,
    ...firstLines(
      'No longer found',
      goneFindings.map(({ file, code }) => `in ${file}: ${code}`),
    ),
  ];
}

const firstLines = (lead: string, texts: string[]): Line[] => [
  ...texts.slice(0, mostOfOneSort).map((text) => line(`${lead} ${text}`)),
  ...(texts.length > mostOfOneSort
    ? [line(`${lead.replace(/:$/, '')}: ${texts.length - mostOfOneSort} more, in --json`, 'dim')]
    : []),
];

const growthOf = ({ from, to }: ItemChange): number => (to?.bytes ?? 0) - (from?.bytes ?? 0);

function sortOf({ from, to }: ItemChange): string {
  if (!from) return 'Added';
  if (!to) return 'Removed';
  return from.state === to.state ? 'Resized' : 'Changed';
}

function describeItemChange({ from, to }: ItemChange): string {
  if (from && to) {
    const state = from.state === to.state ? [] : [`${from.state} → ${to.state}`];
    return [...state, ...(from.bytes === to.bytes ? [] : [describeSizes(from.bytes, to.bytes)])].join(', ');
  }
  const only = from ?? to;
  return `${from ? 'was ' : ''}${only?.state}${only?.bytes ? `, ${formatCount(only.bytes)} bytes` : ''}`;
}

const describeSizes = (from: number, to: number): string =>
  `${formatCount(from)} → ${formatCount(to)} bytes (${to > from ? '+' : ''}${formatCount(to - from)})`;
