import type { Mode } from '../../core/cell.js';
import { urgencyOf } from '../../investigate/nightly/alert.js';
import type { MatrixNight } from '../../investigate/nightly/night.js';
import { groupBy, unique } from '../../support/json.js';
import { plural } from '../../support/text.js';
import { type Block, heading, line, list, paragraph } from '../render/blocks.js';
import { nightHeadline, nightlyBlocks, standingLines } from './nightly.js';

/** One summary for all the matrices of a run: the verdict first, then only those with news. The heading suits an issue's title. */
export function summaryBlocks(nights: MatrixNight[], mode: Mode): Block[] {
  const [only] = nights;
  if (only && nights.length === 1) return nightlyBlocks(only.matrix, mode, only.night, only.releases);
  const nameOf = ({ matrix }: MatrixNight) =>
    nights.some((other) => other.matrix !== matrix && other.matrix.name === matrix.name)
      ? `${matrix.name} on ${matrix.harness.title}`
      : matrix.name;
  const news = nights
    .filter(({ night }) => urgencyOf(night) !== undefined)
    .sort((a, b) => (urgencyOf(a.night) ?? 0) - (urgencyOf(b.night) ?? 0));
  const quiet = nights.filter((item) => !news.includes(item));
  const [lead] = news;
  const others = news.length > 1 ? `, and ${news.length - 1} more with news` : '';
  const quietGroups = [...groupBy(quiet, ({ matrix, night }) => nightHeadline(night, matrix))];
  const calm = quietGroups.length === 1 ? quietGroups[0]?.[0] : 'nothing changed';
  return [
    heading(
      lead
        ? `${nameOf(lead)}: ${nightHeadline(lead.night, lead.matrix, lead.releases)}${others}`
        : `${nights.length} matrices: ${calm}`,
      1,
    ),
    paragraph(
      `${news.length} of ${nights.length} matrices ${news.length === 1 ? 'has' : 'have'} news. ${describeCoverage(nights)} Mode: ${mode}.`,
    ),
    ...news.flatMap((item) =>
      nightlyBlocks({ ...item.matrix, name: nameOf(item) }, mode, item.night, item.releases).map(demote),
    ),
    ...list([
      ...quietGroups.map(([state, group]) =>
        line(`${state[0]?.toUpperCase()}${state.slice(1)}: ${group.map(nameOf).join(', ')}.`, 'dim'),
      ),
      ...quiet.flatMap((item) =>
        standingLines(item.matrix, item.night).map(({ text, tone }) => line(`${nameOf(item)}: ${text}`, tone)),
      ),
    ]),
  ];
}

const describeCoverage = (nights: MatrixNight[]): string =>
  [...groupBy(nights, ({ matrix }) => matrix.harness.title)]
    .map(([title, group]) => {
      const checked = unique(group.flatMap(({ night }) => night.checked));
      const position = group[0].night.position;
      return `${title}: ${plural(checked.length, 'release')} checked${position ? `, up to ${position}` : ''}.`;
    })
    .join(' ');

const demote = (block: Block): Block =>
  block.kind === 'heading' ? { ...block, level: block.level === 1 ? 2 : 3 } : block;
