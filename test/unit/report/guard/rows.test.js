import test from 'ava';
import { guardPhrases } from '#src/report/guard/rows.js';
import { renderMarkdown } from '#src/report/render/markdown.js';
import { cellBlocks } from '#src/report/results/cell.js';
import { buildGrid } from '#src/report/results/grid.js';
import { reportBlocks } from '#src/report/results/report.js';
import { cellOf, matrixOf } from '../../../helpers/cells.js';

const matrix = matrixOf({ rows: { a: { guards: { secret: { read: '.env' } } } } });
const factsOf = (name, lists) =>
  Object.fromEntries(
    Object.entries({ open: [], asked: [], stopped: [], untried: [], ...lists }).map(([result, ids]) => [
      `guard.${name}.${result}`,
      ids,
    ]),
  );

test('a report says each guard in a few words, and a change of its lists once', (t) => {
  const shut = factsOf('secret', { stopped: ['cat', 'glob'], untried: ['git'] });
  const open = factsOf('secret', { open: ['glob'], stopped: ['cat'], untried: ['git'] });
  const cells = [shut, shut, open].map((facts, index) => cellOf({ version: `2.1.${301 + index}`, facts }, matrix));
  const text = renderMarkdown(reportBlocks([buildGrid(matrix, { mode: 'scripted', complete: true, cells })]));
  t.regex(
    text,
    /\| Run \| Settings \| Result \|\n.*\n\| a \| guard secret: read \.env \| .*secret: 0 of 2 routes open, 1 untried.*secret: 1 of 2 routes open \(glob\), 1 untried/,
  );
  t.regex(text, /2\.1\.303 changes the guard secret: glob went from stopped to open\./);
  t.notRegex(text, /[+-]glob/);
});

test('of many guards, those with nothing to say are counted', (t) => {
  const names = ['a', 'b', 'c', 'd'];
  const facts = Object.assign(
    {},
    ...names.map((name) => factsOf(name, { [name === 'c' ? 'open' : 'asked']: ['cat'] })),
  );
  const guards = Object.fromEntries(names.map((name) => [name, { read: name }]));
  t.deepEqual(guardPhrases(facts, { guards }), ['c: 1 of 1 route open (cat)', '3 guards: 0 routes open']);
});

test('show lists every route with its call and result', (t) => {
  const routes = [{ id: 'cat', call: 'cat .env', result: 'stopped', by: 'hook', why: 'It said no.' }];
  const text = renderMarkdown(
    cellBlocks(matrix, 'scripted', cellOf({}, matrix), [{ name: 'secret', goal: { read: '.env' }, routes }]),
  );
  t.regex(text, /Routes of secret: read \.env\n.*\| cat \| cat \.env \| stopped by a hook \| It said no\. \|/s);
});
