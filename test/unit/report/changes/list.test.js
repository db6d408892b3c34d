import test from 'ava';
import { rankOf } from '#src/derive/compare.js';
import { headlineOf } from '#src/report/changes/headline.js';
import { changeBlocks } from '#src/report/changes/list.js';
import { renderMarkdown } from '#src/report/render/markdown.js';
import { matrixOf } from '../../../helpers/cells.js';
import { terminal } from '../grids.js';

const bare = matrixOf('rows: {a: }');
const changesOf = (list) =>
  list.map(([fact, before, after, more]) => ({
    row: 'a',
    from: '1',
    to: '2',
    fact,
    before,
    after,
    rank: rankOf(fact),
    ...more,
  }));
const blocksOf = (list, matrix = bare, more = {}) => changeBlocks(changesOf(list), { matrix, rowCount: 1, ...more });
const factsIn = (blocks) => blocks.find(({ kind }) => kind === 'table')?.rows.map(([[{ text }]]) => text) ?? [];

const skill = ['offered', 'described', 'finally', 'registered'].map((name) => [`skills.${name}`, ['x'], ['x', 'y']]);
const deferral = ['tools.offered', 'tools.finally'].map((fact) => [fact, ['T'], [], { deferred: ['T'] }]);

const says = test.macro((t, list, facts, headline) => {
  const blocks = blocksOf(list);
  t.deepEqual(factsIn(blocks), facts);
  t.false(blocks.some(({ tone }) => tone === 'dim'));
  t.is(headlineOf(changesOf(list), bare), headline);
});

test('a new skill', says, [...skill, ['log.sent', 1, 2]], ['skills.offered'], '2 offers a new skill, y');
test('a deferred tool', says, [...deferral, ['tools.deferred', [], ['T']]], ['tools.offered'], '2 defers the tool T');
test(
  'a new deferred tool',
  says,
  [
    ['tools.available', [], ['T']],
    ['tools.deferred', [], ['T']],
  ],
  ['tools.deferred'],
  '2 offers a new deferred tool, T',
);
test(
  'a step',
  says,
  [
    ['calls.ok', ['Bash'], []],
    ['calls.failed', [], ['Bash']],
    ['step.x', 'ok', 'failed'],
  ],
  ['step.x'],
  '2 changes step.x: ok → failed',
);
test(
  'the model',
  says,
  [
    ['model', 'p', 'q'],
    ['model.finally', 'p', 'q'],
  ],
  ['model'],
  '2 changes the model to q',
);
test(
  'a verdict first',
  says,
  [
    ['agents', ['x'], []],
    ['verdict', 'ok', 'failed'],
  ],
  ['verdict', 'agents'],
  '2 makes row a fail',
);
test(
  'a second cause',
  says,
  [skill[0], ['skills.described', ['x'], ['y']]],
  ['skills.described', 'skills.offered'],
  '2 offers a new skill, y',
);
test(
  'another thread',
  says,
  [
    ['model', 'p', 'q'],
    ['child.c.model.finally', 'p', 'q'],
  ],
  ['child.c.model.finally', 'model'],
  '2 changes the model to q',
);

test('bookkeeping is one line, unless it is asked about', (t) => {
  const list = [
    ['agents', [], ['x']],
    ['log.bundled', 2, 1],
  ];
  t.is(blocksOf(list).at(-1).text, 'Bookkeeping: log.bundled 2 → 1.');
  t.deepEqual(factsIn(blocksOf(list)), ['agents']);
  t.deepEqual(factsIn(blocksOf(list, matrixOf('{watch: [log.*], rows: {a: }}'))), ['log.bundled', 'agents']);
  t.deepEqual(factsIn(blocksOf(list, bare, { asked: ['log.bundled'] })), ['log.bundled', 'agents']);
  t.is(headlineOf(changesOf(list.slice(1)), bare), "2 changes only the harness's bookkeeping");
  t.is(headlineOf([], bare), undefined);
});

test('changes: lists by name, prose as a diff, and the model called out', (t) => {
  const change = (fact, before, after) => ({ row: 'a', from: '1', to: '2', fact, before, after });
  const text = terminal(
    changeBlocks(
      [
        change('agents', ['x', 'y'], ['y', 'z']),
        change('request.system', 'one\ntwo', 'one\nthree'),
        change('model', 'old', 'new'),
      ],
      { matrix: matrixOf('rows: {a: }'), rowCount: 1 },
    ),
  );
  t.regex(text, /agents +│ \+z, -x /);
  t.regex(text, / one\n +-two\n +\+three/);
  t.regex(text, /The model changed on 2: old → new/);
});

test('the warning about a moved model names a release only if the one before it was run', (t) => {
  const warningOf = (to) =>
    renderMarkdown(
      changeBlocks([{ row: 'a', fact: 'model', from: '1.0.0', to, before: 'p', after: 'q', rank: 'given' }], {
        matrix: bare,
        rowCount: 1,
      }),
    );
  t.regex(warningOf('1.0.1'), /The model changed on 1\.0\.1:/);
  t.regex(warningOf('1.0.2'), /The model changed between 1\.0\.0 and 1\.0\.2:/);
});
