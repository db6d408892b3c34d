import { groupBy, unique } from '../../support/json.js';
import type { RootChange } from '../changes/causes.js';
import { byImportance, describeCause, isSkip } from '../changes/headline.js';
import { nameRows } from '../changes/list.js';
import type { Grid } from '../results/grid.js';
import { formatNames } from '../results/values.js';
import { escapeXml, line } from './blocks.js';
import { tag, text } from './html-tags.js';

const mostSentences = 4;
const labels = { verdict: 'Verdict', given: 'What the model is given', bookkeeping: 'Bookkeeping' };

/** A tick for each version, and a line for each release at which something that is shown changed. */
export function renderTimeline(grid: Grid): string {
  const { versions, shown, changes } = grid;
  if (versions.length < 2) return '';
  const byRelease = groupBy(shown.filter((cause) => !isSkip(cause)).sort(byImportance), ({ to }) => to);
  const changed = new Set(changes.map(({ to }) => to));
  const ticks = versions.map((version) => {
    const rank = byRelease.get(version)?.[0].rank ?? (changed.has(version) ? 'bookkeeping' : 'same');
    return `<i class="${rank}" title="${escapeXml(version)}"></i>`;
  });
  const entries = versions.flatMap((version) => {
    const causes = byRelease.get(version);
    return causes ? renderEntry(grid, causes) : [];
  });
  const ends = [versions[0], versions.at(-1)].map((version) => text('span', line(version ?? '')));
  const given = new Set(changes.filter(({ rank }) => rank === 'given').map(({ to }) => to));
  const others = versions.filter(
    (version) => given.has(version) && (byRelease.get(version)?.[0].rank ?? 'bookkeeping') === 'bookkeeping',
  );
  const aside = `What the model is given also changed, in ways that the matrix doesn't ask about, on ${formatNames(others, 12)}.`;
  const parts = [
    `<div class="ticks" aria-hidden="true">${ticks.join('')}</div>`,
    tag('div', ends.join(''), 'ends'),
    entries.length > 0
      ? tag('ol', entries.join('\n'))
      : text('p', line('No change was seen in what the matrix asks about.', 'dim')),
    others.length > 0 ? text('p', line(aside, 'dim')) : '',
  ];
  return tag('section', parts.join(''), 'timeline');
}

function renderEntry({ rows }: Grid, causes: [RootChange, ...RootChange[]]): string {
  const [{ to, rank }] = causes;
  const leading = causes.filter((cause) => rank === 'bookkeeping' || cause.rank !== 'bookkeeping');
  const sentences = [...groupBy(leading, (cause) => describeCause(cause, causes))].map(([sentence, group]) => {
    const ids = rows.map(({ id }) => id).filter((id) => group.some(({ row }) => row === id));
    const since = unique(group.map(({ from }) => from)).join(', ');
    const where = `in ${nameRows(ids, rows.length)}, against ${since}`;
    return tag('div', `${text('span', line(sentence))} ${text('small', line(where, 'dim'))}`);
  });
  const more = sentences.length - mostSentences;
  const said = [...sentences.slice(0, mostSentences), more > 0 ? text('small', line(`and ${more} more`, 'dim')) : ''];
  return tag('li', text('b', line(to)) + text('em', line(labels[rank])) + tag('div', said.join('')), rank);
}
