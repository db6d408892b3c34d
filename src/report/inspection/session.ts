import type { Inspection, SessionItem } from '../../core/inspection.js';
import { groupBy } from '../../support/json.js';
import { plural } from '../../support/text.js';
import { type Block, line, list, type Tone } from '../render/blocks.js';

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

export const itemLabel = ({ kind, name, file }: Pick<SessionItem, 'kind' | 'name' | 'file'>): string =>
  `${kind === 'instructions' ? '' : `${kind} `}${name}${file === null ? ' (built in)' : ''}`;

/** A line for each kind and state. The harness's own items are only counted. */
export function itemBlocks({ items, model }: Inspection): Block[] {
  const [kinds, states] = [Object.keys(nouns), Object.keys(tones)];
  const sorted = items.toSorted(
    (a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || states.indexOf(a.state) - states.indexOf(b.state),
  );
  const groupsOf = (some: SessionItem[]) => [...groupBy(some, ({ kind, state }) => `${kind} ${state}`).values()];
  const countOf = (group: [SessionItem, ...SessionItem[]]) =>
    `${plural(group.length, nouns[group[0].kind])} ${group[0].state}`;
  const own = groupsOf(sorted.filter(({ file }) => file !== null));
  const builtIn = groupsOf(sorted.filter(({ file }) => file === null));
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
  const shown = names.slice(0, mostNames).join(', ');
  return names.length > mostNames ? `${shown}, +${names.length - mostNames}` : shown;
}
