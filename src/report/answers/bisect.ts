import type { Bisection } from '../../investigate/bisect.js';
import type { Matrix } from '../../matrix/matrix.js';
import { plural, shellLine } from '../../support/text.js';
import { headlineOf } from '../changes/headline.js';
import { changeBlocks, unstableBlocks } from '../changes/list.js';
import { type Block, code, heading, paragraph } from '../render/blocks.js';

interface BisectQuestion {
  /** The matrix as the user named it. */
  argument: string;
  subject: string;
  from: string;
  to: string;
  rowCount: number;
  /** `--row` and `--fact`, as given. */
  rows?: string[];
  fact?: string;
}

export function bisectBlocks(
  matrix: Matrix,
  question: BisectQuestion,
  { last, first, untestable, tried, changes, unstable, unobserved, unconfirmed }: Bisection,
): Block[] {
  const { argument, subject, from, to, rowCount, rows = [], fact } = question;
  const choice = [...rows.flatMap((row) => ['--row', row]), ...(fact === undefined ? [] : ['--fact', fact])];
  const command = ['probe', 'history', argument, ...choice, '--from', from, '--to', to];
  const scan = code([shellLine(command)], 'sh');
  if (unconfirmed) {
    return [
      heading(`No release found: the difference in ${subject} did not repeat`, 1),
      ...unstableBlocks(unstable),
      paragraph('It may vary from run to run. To search on past a difference that does not repeat:'),
      ...scan,
    ];
  }
  if (first === null) {
    return [
      heading(`No change found: ${from} and ${to} are the same in ${subject}`, 1),
      ...(unobserved
        ? [paragraph('That fact was observed at neither end. Check its name, and that the row asks for it.', 'warn')]
        : []),
      paragraph(
        'A fact may change more than once, so two equal ends can hide a break and its fix. To search the releases between them:',
      ),
      ...scan,
    ];
  }
  // What was searched for is the answer, even if it is bookkeeping.
  const asked = changes.every(({ rank }) => rank === 'bookkeeping') ? ['*'] : [];
  const headline = headlineOf(changes, matrix, asked, [last ?? '', ...untestable, first]);
  const where = untestable.length > 0 ? `one of ${[...untestable, first].join(', ')}` : first;
  return [
    heading(`${matrix.harness.title} ${where} changed ${subject}`, 1),
    ...(headline && untestable.length === 0 ? [paragraph(`${headline}.`)] : []),
    paragraph(`Last as before: ${last}. First changed: ${first}.`),
    ...(untestable.length > 0
      ? [paragraph(`The answer is a range, because ${untestable.join(', ')} would not install or start.`, 'warn')]
      : []),
    ...changeBlocks(changes, { matrix, rowCount, asked }),
    ...unstableBlocks(unstable),
    paragraph(`Tried ${plural(tried.length, 'version')} (scripted): ${tried.join(', ')}.`, 'dim'),
    paragraph('A fact may change more than once in a range, and this is one such release. To see them all:'),
    ...scan,
  ];
}
