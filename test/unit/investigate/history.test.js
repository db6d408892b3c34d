import test from 'ava';
import { history } from '#src/investigate/history.js';
import { historyBlocks } from '#src/report/changes/history.js';
import { cellOf, matrixOf } from '../../helpers/cells.js';

const outcomes = {
  x: { status: 'error', error: 'No.', fault: 'install' },
  '!': { status: 'error', error: 'The disk is full.', fault: 'environment' },
  k: { status: 'error', error: 'Killed.', fault: 'session', errorCode: 'cut-short' },
  c: { status: 'error', error: 'Exited 137.', fault: 'session', errorCode: 'crashed' },
  r: { status: 'error', error: 'No such flag.', fault: 'session', errorCode: 'flag-rejected' },
  u: { facts: { 'log.sent': null }, unsupported: ['log.sent'] },
  f: { status: 'failed', facts: { 'log.sent': 1 } },
};

/** Each row is a string with a character for each release: a digit is its `log.sent`, and the others are above. `once` has a release's first runs. */
async function follow(truths, { facts = ['log.sent'], stride = 4, store = new Map(), row = {}, once = {} } = {}) {
  const matrix = matrixOf({ rows: Object.fromEntries(Object.keys(truths).map((id) => [id, row])) });
  const versions = [...Object.values(truths)[0]].map((_value, index) => `1.0.${index}`);
  const calls = [];
  const cellFor = ({ row: { id }, target: { version } }) => {
    const value = once[version]?.shift() ?? truths[id][versions.indexOf(version)];
    const cell = cellOf({ row: id, version, ...(outcomes[value] ?? { facts: { 'log.sent': Number(value) } }) });
    store.set(`${id} ${version}`, cell);
    return cell;
  };
  const found = await history({
    matrix,
    rows: matrix.rows,
    versions,
    facts,
    stride,
    stored: ({ row, target }) => store.get(`${row.id} ${target.version}`),
    update: async (cell) => store.set(`${cell.row} ${cell.version}`, cell),
    run: async (requests, next) => {
      calls.push({
        version: requests[0].target.version,
        rows: requests.map(({ row }) => row.id).join(''),
        next: next?.version,
      });
      return requests.map(cellFor);
    },
  });
  const text = JSON.stringify(
    historyBlocks(matrix, { from: versions[0], to: versions.at(-1), versions, facts, stride }, found),
  );
  return {
    ...found,
    calls,
    text,
    steps: found.changes.map(({ row, fact, from, to }) => `${row} ${fact} ${from} ${to}`),
  };
}

test('it finds a change and its undoing, splitting with only the row that differs', async (t) => {
  const found = await follow({ a: '1112222111111', b: '1111111111111' });
  t.deepEqual(found.steps, ['a log.sent 1.0.2 1.0.3', 'a log.sent 1.0.6 1.0.7']);
  t.deepEqual(
    found.calls.map(({ rows }) => rows),
    ['ab', 'ab', 'ab', 'ab', ...Array(4 + 2 * 2).fill('a')],
  );
  t.deepEqual(found.inferred, ['1.0.1', '1.0.5', '1.0.9', '1.0.10', '1.0.11']);
  t.is(found.calls[0].next, '1.0.4');
  t.true(found.calls.every(({ next }, index) => !next || next === found.calls[index + 1].version));
  t.regex(found.text, /The stride is 4/);
});

test('untestable releases are passed over, the ends too', async (t) => {
  const found = await follow({ a: 'x11xx22x' });
  t.deepEqual(found.steps, ['a log.sent 1.0.2 1.0.5']);
  t.deepEqual(found.untestable, ['1.0.0', '1.0.3', '1.0.4', '1.0.7']);
  t.regex(found.text, /may have come with 1\.0\.3, 1\.0\.4/);
  t.deepEqual((await follow({ a: 'x12x' })).steps, ['a log.sent 1.0.1 1.0.2']);
});

test('releases outside requires are not run, and are no change', async (t) => {
  const found = await follow({ a: '11111' }, { facts: [], row: { requires: '>=1.0.3' } });
  t.deepEqual([found.steps, found.tried.sort()], [[], ['1.0.3', '1.0.4']]);
});

test('a fault of the machine stops the search, which then resumes from the stored cells', async (t) => {
  const store = new Map();
  await t.throwsAsync(follow({ a: '11!222222' }, { store }), { message: /stopped at 1\.0\.2\. The disk is full/ });
  const resumed = await follow({ a: '111222222' }, { store });
  t.deepEqual([resumed.steps, resumed.tried], [['a log.sent 1.0.2 1.0.3'], ['1.0.2', '1.0.3']]);
  t.deepEqual((await follow({ a: '111222222' }, { store })).tried, []);
});

test('a fact that had no source, or was not collected, hides no change', async (t) => {
  t.deepEqual((await follow({ a: 'u1222' })).steps, ['a log.sent 1.0.1 1.0.2']);
  const store = new Map([['a 1.0.0', cellOf({ version: '1.0.0' })]]);
  t.deepEqual((await follow({ a: '12222' }, { store })).steps, ['a log.sent 1.0.0 1.0.1']);
});

test('the verdict is followed by default or by name, and a fact that is never seen is named', async (t) => {
  const steps = async (facts) => (await follow({ a: '11fff' }, { facts })).steps;
  t.deepEqual(await steps([]), ['a verdict 1.0.1 1.0.2']);
  t.deepEqual(await steps(['verdict']), ['a verdict 1.0.1 1.0.2']);
  t.deepEqual(await steps(['log.*']), []);
  t.deepEqual((await follow({ a: '11' }, { facts: ['log.*', 'markers.none'] })).unobserved, ['markers.none']);
});

test('stored cells from another state of the machine name no release, then or later', async (t) => {
  const store = new Map();
  await follow({ a: '111' }, { store, stride: 1 });
  const found = await follow({ a: '5555566' }, { store });
  t.deepEqual(found.steps, ['a log.sent 1.0.4 1.0.5']);
  t.like(await follow({ a: '5555566' }, { store }), { steps: found.steps, calls: [] });
});

test('a value that one run alone gives is unstable, and hides no change', async (t) => {
  const found = await follow({ a: '111111122' }, { once: { '1.0.4': ['9'] } });
  t.deepEqual(found.steps, ['a log.sent 1.0.6 1.0.7']);
  t.like(found.unstable, [{ row: 'a', fact: 'log.sent', version: '1.0.4' }]);
  t.deepEqual((await follow({ a: '12' }, { once: { '1.0.1': ['2', '1'] } })).changes.length, 0);
});

test('a fact that wavers on two releases is flaky, even where chance confirms it', async (t) => {
  const once = { '1.0.1': ['2'], '1.0.3': ['2'], '1.0.5': ['2', '2', '2'] };
  t.deepEqual((await follow({ a: '111111' }, { once, stride: 1 })).steps, []);
});

const ending = test.macro(async (t, truth, complete, headline, once) => {
  const found = await follow({ a: truth }, { stride: 1, once });
  t.is(found.complete, complete);
  t.regex(found.text, headline);
  t.notRegex(found.text, /no change found/);
});

test('a killed session leaves the answer open', ending, '11k', false, /no answer/);
test('a killed session does so beside a change too', ending, '12k', false, /1\.0\.1 changes/);
test('a killed second run leaves the answer open', ending, '1k', false, /no answer/, { '1.0.1': ['2'] });
test('a crash may hide the change', ending, '11c', false, /no answer/);
test('a release that lacks a flag is passed over', ending, 'r11', true, /1 release could not be tested/);
test('a change across an untestable release names neither', ending, '1x2', true, /Between 1\.0\.0 and 1\.0\.2, a/);
