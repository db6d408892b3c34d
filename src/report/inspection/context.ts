import stringWidth from 'string-width';
import { type Cut, cutsOf, ownCosts, sumOf, unmeasured } from '../../inspect/tokens.js';
import type { Weighed } from '../../inspect/weigh.js';
import { sum } from '../../support/json.js';
import { formatCount, listSome } from '../../support/text.js';
import { type Block, code, line, list, oneLine, paragraph, section } from '../render/blocks.js';
import { itemLabel } from './session.js';

const mostBars = 10;
const labelWidth = 40;
const barWidth = 16;
/** Fewer tokens than this are not worth anyone's time. */
const smallestCut = 200;

/** What the first request costs, by source and for each of the user's items, and what to cut. */
export function contextBlocks(result: Weighed): Block[] {
  const { context, items, tokens } = result;
  const sources = Object.entries(context).map(([label, bytes]) => ({
    label,
    bytes,
    tokens: tokens.context[label] ?? 0,
  }));
  const costs = ownCosts(items, context, tokens.context);
  const ownBars = costs.map((cost) => ({ ...cost, label: itemLabel(cost) }));
  const missing = unmeasured(result).join(' and ');
  const cuts = cutsOf(costs).filter((cut) => cut.tokens >= smallestCut);
  const total = sumBars('', sources);
  if (total.bytes === 0) return [];
  return [
    ...section(
      `Context by source: ${formatCount(total.bytes)} bytes, about ${formatCount(total.tokens)} tokens in the first request`,
      [
        ...chart(sources),
        paragraph(
          `Tokens are an estimate: ${tokens.method}.${missing && ` What ${missing} may add is not counted.`}`,
          'dim',
        ),
      ],
    ),
    ...section(`Your largest items, of about ${formatCount(tokens.own)} tokens in all`, chart(ownBars, mostBars)),
    ...section('What to cut first', list(cuts.map((cut) => line(describeCut(cut))))),
  ];
}

function describeCut({ title, tokens, costs, advice }: Cut): string {
  const names = costs.map(({ name }) => name);
  const which = costs[0].kind === 'hook' ? '' : ` (${listSome(names, 3)})`;
  return `${title}${which}: about ${formatCount(tokens)} tokens. ${advice}`;
}

interface Bar {
  label: string;
  bytes: number;
  tokens: number;
}

const sumBars = (label: string, bars: Bar[]): Bar => ({
  label,
  bytes: sum(bars.map(({ bytes }) => bytes)),
  tokens: sumOf(bars),
});

function chart(all: Bar[], most = all.length): Block[] {
  const sorted = all.filter(({ bytes }) => bytes > 0).sort((a, b) => b.tokens - a.tokens);
  const largest = sorted[0]?.tokens;
  if (largest === undefined) return [];
  const rowOf = ({ label, bytes, tokens }: Bar, bar = '') => ({
    label: shorten(oneLine(label)),
    figures: [bytes, tokens].map(formatCount),
    bar,
  });
  const rest = sorted.slice(most);
  const rows = [
    { label: '', figures: ['bytes', '~tokens'], bar: '' },
    ...sorted
      .slice(0, most)
      .map((bar) => rowOf(bar, ` ${'█'.repeat(Math.round((bar.tokens / largest) * barWidth)) || '▏'}`)),
    ...(rest.length > 0 ? [rowOf(sumBars(`${rest.length} more`, rest))] : []),
  ];
  const width = Math.max(...rows.map(({ label }) => stringWidth(label)));
  const digits = Math.max(...rows.flatMap(({ figures }) => figures.map(({ length }) => length)));
  const lines = rows.map(
    ({ label, figures, bar }) =>
      `${label}${' '.repeat(width - stringWidth(label))} ${figures.map((figure) => figure.padStart(digits + 1)).join('')}${bar}`,
  );
  return code(lines);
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
