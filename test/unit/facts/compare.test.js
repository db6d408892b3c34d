import test from 'ava';
import { compareCells } from '#src/derive/compare.js';
import { selectFacts } from '#src/facts/compare.js';
import { summariseRuns } from '#src/facts/repeat.js';
import { cellOf } from '../../helpers/cells.js';

const changed = (before, after, selected = selectFacts([], [])) =>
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
  t.deepEqual(changed(before, after, selectFacts(['skills.*'], ['reply'], ['mo*'])), [
    'reply',
    'skills.description.x.y',
  ]);
});

test('a changed verdict is a change', (t) => {
  const changes = compareCells(cellOf(), cellOf({ version: '2.1.304', status: 'failed' }), () => true);
  t.deepEqual(changes, [{ row: 'a', fact: 'verdict', from: '2.1.303', to: '2.1.304', before: 'ok', after: 'failed' }]);
});

test('repeats count what held and what varied, and what varied is no change', (t) => {
  const good = cellOf({ facts: { 'log.sent': 1, exit: 0 } });
  const bad = cellOf({
    facts: { 'log.sent': 2, exit: 0 },
    status: 'failed',
    failures: [{ fact: 'log.sent', expected: 1, actual: 2 }],
  });
  const summary = summariseRuns(bad, [good, bad, good], ['log.sent', 'exit']);
  t.deepEqual(summary.repeat, {
    runs: 3,
    held: { 'log.sent': 2, exit: 3 },
    varied: { 'log.sent': [1, 2], verdict: ['ok', 'failed'] },
  });
  t.deepEqual(changed(cellOf({ facts: { 'log.sent': 1, exit: 1 } }), summary), ['exit']);
});
