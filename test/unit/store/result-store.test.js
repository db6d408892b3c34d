import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { ResultStore } from '#src/store/result-store.js';
import { cellOf } from '../../helpers/cells.js';
import { filesIn, folderWith, read } from '../../helpers/files.js';

const none = [];
const observed = ({ status: _status, failures: _failures, checkWarnings: _checks, ...observation }) => observation;
function storeIn(root, mode = 'scripted') {
  const store = new ResultStore(root, { name: 'm', mode });
  store.prepare([]);
  return store;
}

test('a cell reads back whole, and only the prose that is asked for is in the file that git sees', async (t) => {
  const store = storeIn(folderWith(t));
  const cell = cellOf({ facts: { exit: 0, reply: 'Kept.', 'request.system': 'Set aside.' } });
  const evidence = await store.save(cell, ['reply'], { 'debug.log': 'log' });
  t.like(store.read('2.1.303', 'a'), { ...observed(cell), evidence });
  t.deepEqual(JSON.parse(read(store.cellFiles('2.1.303')[0])).facts, { exit: 0, reply: 'Kept.' });
  t.is(read(evidence, 'debug.log'), 'log');
});

test("a warning's data is stored and read back, and a warning needs none", async (t) => {
  const store = storeIn(folderWith(t));
  const data = { file: 'a.json', line: 3, subject: 'tool', said: 'did you mean "tools"?', suggestion: 'tools' };
  const warnings = [
    { code: 'harness-warning', message: 'One.', ...data },
    { code: 'harness-warning', message: 'Two.' },
  ];
  await store.save(cellOf({ warnings }), none, {});
  t.deepEqual(store.read('2.1.303', 'a').warnings, warnings);
});

test('neither an error nor a live run replaces a good result or its evidence', async (t) => {
  const root = folderWith(t);
  const cell = cellOf({ status: 'failed', facts: { exit: 0 } });
  const good = await storeIn(root).save(cell, none, { log: 'good' });
  const bad = await storeIn(root).save(
    cellOf({ status: 'error', error: 'No.', errorCode: 'crashed', fault: 'session' }),
    none,
    { log: 'bad' },
  );
  await storeIn(root, 'live').save(cellOf(), none, { log: 'live' });
  t.like(storeIn(root).read('2.1.303', 'a'), { ...observed(cell), evidence: good });
  t.deepEqual([read(good, 'log'), read(bad, 'log')], ['good', 'bad']);
});

test('any row id stays in its folder, and apart from every other', async (t) => {
  const root = folderWith(t);
  const store = storeIn(path.join(root, 'results'));
  const ids = ['../../../../x', '/etc/x', '..', 'a', 'A', 'a/b', 'a_b', 'é', 'x'.repeat(500), 'prose'];
  for (const row of ids) await store.save(cellOf({ row }), none, { log: row });
  t.deepEqual(
    ids.map((row) => read(store.read('2.1.303', row).evidence, 'log')),
    ids,
  );
  t.true(filesIn(root).every((file) => file.startsWith('results/m/')));
});

test('nothing is written through a link that leaves the results', (t) => {
  const [root, outside] = [folderWith(t), folderWith(t)];
  fs.symlinkSync(outside, path.join(root, 'm'));
  t.throws(() => new ResultStore(root, { name: 'm', mode: 'scripted' }).prepare(['2.1.303']), {
    message: /leads outside/,
  });
  t.deepEqual(fs.readdirSync(outside), []);
});

test.serial('the oldest evidence goes when there is too much, and its cell stays', async (t) => {
  process.env.PROBE_EVIDENCE_MAX = '2.5KB';
  const store = storeIn(folderWith(t));
  delete process.env.PROBE_EVIDENCE_MAX;
  const rows = ['a', 'b', 'c', 'd'];
  for (const [age, row] of rows.entries())
    fs.utimesSync(await store.save(cellOf({ row }), none, { log: 'x'.repeat(1000) }), age, age);
  store.pruneEvidence();
  t.deepEqual(
    rows.map((row) => store.read('2.1.303', row).evidence !== null),
    [false, false, true, true],
  );
});

const isCorrupt = test.macro({
  async exec(t, facts) {
    const store = storeIn(folderWith(t));
    await store.save(cellOf(), none);
    const [file] = store.cellFiles('2.1.303');
    fs.writeFileSync(file, read(file).replace('"facts": {}', `"facts": ${facts}`));
    t.throws(() => store.read('2.1.303', 'a'), { message: /is corrupt/ });
  },
  title: (_title, facts) => `a cell whose facts are ${facts} is corrupt`,
});

for (const facts of ['null', '[]', '{"a": {}}', '{"a": [null]}', '{"a": [[1]]}', '{"a": 1e999}'])
  test(isCorrupt, facts);
