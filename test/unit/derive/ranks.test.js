import test from 'ava';
import { compareCells } from '#src/derive/compare.js';
import { cellOf } from '../../helpers/cells.js';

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
