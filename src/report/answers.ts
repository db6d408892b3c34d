import type { FactChange } from '../derive/compare.js';
import type { Bisection } from '../investigate/bisect.js';
import type { Lockdown } from '../investigate/lockdown.js';
import type { Explanation } from '../investigate/why.js';
import type { Matrix } from '../matrix/matrix.js';
import { plural, shellQuote } from '../support/text.js';
import { headlineOf } from './changes/headline.js';
import { changeBlocks, unstableBlocks } from './changes/list.js';
import { mergeGuardChanges } from './guard/changes.js';
import { type Block, heading, type Line, line, list, paragraph, section } from './render/blocks.js';
import { abridge, formatChange } from './results/values.js';

export interface BisectQuestion {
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
  const scan: Block = {
    kind: 'code',
    language: 'sh',
    lines: [['probe', 'history', argument, ...choice, '--from', from, '--to', to].map(shellQuote).join(' ')],
  };
  if (unconfirmed) {
    return [
      heading(`No release found: the difference in ${subject} did not repeat`, 1),
      ...unstableBlocks(unstable),
      paragraph('It may vary from run to run. To search on past a difference that does not repeat:'),
      scan,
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
      scan,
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
    scan,
  ];
}

const changeLines = (changes: FactChange[]): Line[] =>
  mergeGuardChanges(changes).map((change) => line(`${change.fact}: ${abridge(formatChange(change), 200)}`));

export function whyBlocks(
  { name, harness }: Matrix,
  { row, version, knobs, covers, coverChanges, unstable, warnings }: Explanation,
): Block[] {
  const rows = knobs.map(({ knob, changes, error }) => {
    const partners = covers
      .filter((pair) => pair.includes(knob))
      .flatMap((pair) => pair.filter((other) => other !== knob));
    const idle =
      partners.length > 0
        ? line(`no observed effect alone: covered by ${partners.join(', ')}`, 'changed')
        : line('no observed effect', 'warn');
    const effect = error ? [line(`The row can't run without it. ${error}`, 'bad')] : changeLines(changes);
    return [[line(knob)], effect.length > 0 ? effect : [idle]];
  });
  const pairs = covers.map((pair, index) => [[line(pair.join(' and '))], changeLines(coverChanges[index] ?? [])]);
  const isIdle = knobs.some(({ changes }) => changes.length === 0);
  return [
    heading(`${name}: what each knob of row ${row} does on ${harness.title} ${version}`, 1),
    paragraph('Scripted. Each change reads from without the knob to with it.', 'dim'),
    rows.length > 0
      ? { kind: 'table', head: ['Knob', 'Effect'], rows }
      : paragraph('The row has no settings, flags, variables or plugins to take away.'),
    ...section(
      'Pairs that cover for each other',
      pairs.length > 0 ? [{ kind: 'table', head: ['Pair', 'Effect of either'], rows: pairs }] : [],
    ),
    ...(isIdle
      ? [
          paragraph(
            'A knob with no observed effect is misspelt, obsolete, or acts on something that this row never does.',
            'dim',
          ),
        ]
      : []),
    ...(unstable.length > 0
      ? [paragraph(`Left out, because they vary between runs: ${unstable.join(', ')}.`, 'warn')]
      : []),
    ...section('Warnings', list(warnings.map((warning) => line(warning, 'warn')))),
  ];
}

export function lockdownBlocks({ name, harness }: Matrix, row: string, lockdowns: Lockdown[]): Block[] {
  const json = (value: unknown): Block => ({
    kind: 'code',
    language: 'json',
    lines: JSON.stringify(value, null, 2).split('\n'),
  });
  return [
    heading(`${name}: settings to add to row ${row}`, 1),
    ...lockdowns.flatMap(({ version, settings, callable, verified, warnings, reason, suggestion, error }) => [
      heading(`${harness.title} ${version}`),
      ...(error === undefined ? [json(settings)] : []),
      verified
        ? paragraph(
            `✓ Verified (scripted): each allowed skill ran, and a sweep found no other offered, callable or denied. Callable: ${callable.join(', ') || 'none'}.`,
            'good',
          )
        : paragraph(`✗ Not verified. ${reason ?? error}`, 'bad'),
      ...(suggestion ? [json(suggestion)] : []),
      ...list(warnings.map((warning) => line(warning, 'warn'))),
    ]),
  ];
}
