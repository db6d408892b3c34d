import test from 'ava';
import { compareCells } from '#src/derive/compare.js';
import { judge } from '#src/derive/judge.js';
import { combineRuns } from '#src/derive/repeat.js';
import { catalogue } from '#src/harness/registry.js';
import { comparedFacts } from '#src/matrix/rows/expectations.js';
import { cellOf, matrixOf } from '../../helpers/cells.js';

function selectFacts(keys = {}, expect = {}) {
  const matrix = matrixOf({ ...keys, rows: { a: { expect } } });
  return comparedFacts(matrix, matrix.rows[0], 'scripted');
}

const changed = (before, after, selected = selectFacts()) =>
  compareCells(before, after, selected).map(({ fact }) => fact);

test('to or from null is a change, and absent is null', (t) => {
  const before = cellOf({ facts: { 'log.sent': null, agents: [], 'mcp.a': null } });
  t.deepEqual(changed(before, cellOf({ facts: { 'log.sent': 0, agents: null } })), ['agents', 'log.sent']);
});

test('prose is compared only when watched or expected, and ignore wins', (t) => {
  const [before, after] = ['a', 'b'].map((text) =>
    cellOf({ facts: { reply: text, 'request.system': text, 'skills.description.x.y': text, model: text } }),
  );
  t.deepEqual(changed(before, after), ['model']);
  t.deepEqual(changed(before, after, selectFacts({ watch: ['skills.*'], ignore: ['mo*'] }, { reply: 'a' })), [
    'reply',
    'skills.description.x.y',
  ]);
});

test('a changed verdict is a change', (t) => {
  const facts = { exit: 0 };
  const failures = [{ fact: 'exit', expected: 1, actual: 0 }];
  const changes = compareCells(
    cellOf({ facts }),
    cellOf({ version: '2.1.304', status: 'failed', facts, failures }),
    () => true,
  );
  t.deepEqual(changes, [
    { row: 'a', fact: 'verdict', from: '2.1.303', to: '2.1.304', before: 'ok', after: 'failed', rank: 'verdict' },
  ]);
});

const absent = {
  'not-collected': {},
  unsupported: { facts: { 'log.sent': null }, unsupported: ['log.sent'] },
  'not-observed': { facts: { 'log.sent': null } },
};
for (const [absence, fields] of Object.entries(absent)) {
  const expected = absence === 'not-observed' ? ['log.sent'] : [];
  test(`a move to or from ${absence} is ${expected.length ? 'a' : 'no'} change`, (t) => {
    const [without, valued] = [cellOf(fields), cellOf({ facts: { 'log.sent': 1 } })];
    t.is(catalogue.absenceIn(without, 'log.sent'), absence);
    t.deepEqual([changed(without, valued), changed(valued, without)], [expected, expected]);
  });
}

test("a family's new member is a change only if the family was collected before", (t) => {
  const revisions = { 'mcp.<server>': 1 };
  const after = cellOf({ facts: { 'mcp.a': 'connected' }, revisions });
  t.deepEqual(changed(cellOf({ revisions }), after), ['mcp.a']);
  t.deepEqual(changed(cellOf(), after), []);
});

test('two revisions are never compared, nor are the verdicts that turn on them', (t) => {
  const at = (revision, value, more) => cellOf({ facts: { exit: value }, revisions: { exit: revision }, ...more });
  const failed = { status: 'failed', failures: [{ fact: 'exit', expected: 0, actual: 1 }] };
  t.deepEqual(changed(at(1, 0), at(2, 1, failed)), []);
  t.deepEqual(changed(at(2, 0), at(2, 1, failed)), ['exit', 'verdict']);
});

test('an extract that was asked for in another way is not compared', (t) => {
  const asked = (how, value) => cellOf({ facts: { 'extract.x': [value] }, asked: { 'extract.x': how } });
  t.deepEqual(changed(asked('one', 'a'), asked('two', 'b')), []);
  t.deepEqual(changed(asked('one', 'a'), asked('one', 'b')), ['extract.x']);
});

test('repeats count what held and what varied, and what varied is no change', (t) => {
  const matrix = matrixOf({ rows: { a: { expect: { 'log.sent': 1, exit: 0 } } } });
  const judged = (observation) => judge(matrix, matrix.rows[0], observation, 'scripted');
  const [good, bad] = [1, 2].map((sent) => cellOf({ facts: { 'log.sent': sent, exit: 0 } }, matrix));
  const summary = judged(combineRuns(bad, [good, bad, good]));
  t.deepEqual(summary.repeat, {
    runs: 3,
    held: { 'log.sent': 2, exit: 3 },
    varied: { 'log.sent': [1, 2], verdict: ['ok', 'failed'] },
  });
  t.deepEqual(changed(cellOf({ facts: { 'log.sent': 1, exit: 1 } }), summary), ['exit']);
});

const ranks = test.macro((t, fact, before, after, rank, [more, moreAfter] = []) => {
  const sides = [
    { [fact]: before, ...more },
    { [fact]: after, ...moreAfter },
  ].map((facts) => cellOf({ facts }));
  t.like(
    compareCells(...sides, (name) => name === fact),
    [{ fact, rank }],
  );
});

test(
  "the user's plugin stops loading",
  ranks,
  'plugins.loaded',
  ['cc-plugin-verbs', 'fx'],
  ['cc-plugin-verbs'],
  'given',
);
test(
  'a built-in plugin is renamed',
  ranks,
  'plugins.loaded',
  ['agents-md', 'fx'],
  ['cc-plugin-agents-md', 'fx'],
  'bookkeeping',
);
test('a plugin gains an error', ranks, 'plugins.errors', [], ['generic-error'], 'given');
test('errors begin to be listed', ranks, 'plugins.errors', null, [], 'bookkeeping');
test("a plugin's skill is gone", ranks, 'skills.registered', ['fx:one', 'loop'], ['loop'], 'given');
test('a bundled skill is gone', ranks, 'skills.registered', ['fx:one', 'loop'], ['fx:one'], 'bookkeeping');
test("the user's skill is gone", ranks, 'skills.registered', ['mine'], [], 'given', [
  { 'log.loaded.user': 1 },
  { 'log.loaded.user': 0 },
]);
test("fewer of the project's skills load", ranks, 'log.loaded.project', 2, 1, 'given');
test("none of a plugin's skills load", ranks, 'log.loaded.plugin.fx', 2, 0, 'given');
test('fewer bundled skills load', ranks, 'log.bundled', 2, 1, 'bookkeeping');
