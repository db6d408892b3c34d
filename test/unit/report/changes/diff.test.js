import test from 'ava';
import { rankOf } from '#src/derive/compare.js';
import { diffBlocks, diffJson } from '#src/report/changes/diff.js';
import { cellOf, matrixOf } from '../../../helpers/cells.js';
import { assertStaysText, hostile, terminal } from '../grids.js';

const labels = { releases: ['1.0.0', '1.0.1'], rows: ['b', 'a'], harnesses: ['claude-code@1.0.0', 'pi@1.0.1'] };

function diffOf(source, list, form = 'releases', more = {}) {
  const matrix = matrixOf(source);
  const [from, to] = labels[form].map((label, at) => ({ matrix, rows: matrix.rows, version: `1.0.${at}`, label }));
  const ends = { row: 'a', from: from.label, to: to.label };
  const changes = list.map(([fact, before, after]) => ({ ...ends, fact, before, after, rank: rankOf(fact) }));
  return { form, mode: 'scripted', from, to, cells: [], changes, errors: [], problems: [], ...more };
}

/** The headings, sentences and changed facts of a diff, in order, without its title. */
const outline = (diff) =>
  diffBlocks(diff)
    .slice(1)
    .flatMap(({ rows, text }) => rows?.map(([[fact]]) => fact.text) ?? text.replace(/: .*/, ''));

const alias = ['model', 'old', 'new'];
const sideChanges = [alias, ['agents', [], ['x']]];
const others = ['Other changes', 'agents', 'model', 'The model changed on 1.0.1'];

const leads = test.macro((t, row, change, headline, fact = change[0]) =>
  t.deepEqual(outline(diffOf({ rows: { a: row } }, [...sideChanges, change])), [`1.0.1 ${headline}`, fact, ...others]),
);

test('an expectation leads', leads, { expect: { exit: 0 } }, ['exit', 0, 1], 'changes exit');
test(
  'expected bookkeeping leads',
  leads,
  { expect: { 'log.bundled': 1 } },
  ['log.bundled', 2, 1],
  'changes log.bundled',
);
test('a step leads', leads, { script: { read: 'x' } }, ['step.1', 'ok', 'denied'], 'changes step.1');
test('a marker leads', leads, { markers: ['KEY'] }, ['reached.KEY', false, true], 'changes reached.KEY');
test(
  'a guard leads',
  leads,
  { guards: { g: { read: 'x' } } },
  ['guard.g.open', [], ['cat']],
  'changes the guard g',
  'guard.g',
);

test('a watched alias follows the rest of what is asked about', (t) => {
  const diff = diffOf({ watch: ['model', 'warnings'], rows: { a: {} } }, [alias, ['warnings', [], ['hook-failed']]]);
  t.deepEqual(outline(diff), ['1.0.1 changes warnings', 'warnings', 'model', 'The model changed on 1.0.1']);
});

test('where only other things changed, that is said first', (t) => {
  const diff = diffOf({ rows: { a: { script: { read: 'x' } } } }, sideChanges);
  t.deepEqual(outline(diff), ['No change was seen in what the matrix asks about.', ...others]);
});

test('a matrix without a question gets one table', (t) => {
  const diff = diffOf('rows: {a: }', [alias, ['log.bundled', 2, 1]]);
  t.deepEqual(outline(diff), ['1.0.1 changes the model to new', 'model', 'The model changed on 1.0.1', 'Bookkeeping']);
});

test('between rows, what either row asks about leads', (t) => {
  const diff = diffOf({ rows: { a: {}, b: { expect: { exit: 0 } } } }, [alias, ['exit', 0, 1]], 'rows');
  t.deepEqual(outline(diff), ['What the matrix asks about', 'exit', 'Other differences', 'model']);
});

test("a user's text stays text in a diff", (t) => {
  const diff = diffOf({ rows: { a: { markers: [hostile] } } }, [
    [`reached.${hostile}`, false, true],
    ['agents', [], [hostile]],
  ]);
  assertStaysText(t, diffBlocks(diff));
});

const broken = cellOf({ status: 'error', error: 'No.' });

test('an error is said beside the changes', (t) => {
  const diff = diffOf('rows: {a: }', [alias], 'releases', { cells: [broken], errors: [broken] });
  t.regex(terminal(diffBlocks(diff)), /Not every row could be compared\..*Errors\n {2}row a: No\./s);
});

const hasFields = test.macro((t, form, more, fields, errorFields) => {
  const json = diffJson(diffOf('rows: {a: }', [], form, { ...more, errors: [broken] }));
  t.is(Object.keys(json).join(' '), `schema name harness mode complete ${fields} errors`);
  t.is(Object.keys(json.errors[0]).join(' '), errorFields);
});

test('the JSON of releases', hasFields, 'releases', { unstable: [] }, 'from to changes unstable', 'row version error');
test('the JSON of rows', hasFields, 'rows', {}, 'version from to changes', 'row version error');
test(
  'the JSON of harnesses',
  hasFields,
  'harnesses',
  { notCompared: {} },
  'from to changes notCompared',
  'row harness version error',
);
