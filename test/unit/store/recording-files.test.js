import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { observe } from '#src/derive/observe.js';
import { openCell } from '#src/store/open-cell.js';
import { readRecordingFiles, toFiles } from '#src/store/recording-files.js';
import { ResultStore } from '#src/store/result-store.js';
import { matrixOf } from '../../helpers/cells.js';
import { filesIn, folderWith, read, repo } from '../../helpers/files.js';
import { recordingOf } from '../../helpers/recordings.js';

const plain = (value) => JSON.parse(JSON.stringify(value));

for (const file of filesIn(`${repo}/test/fixtures/recordings`)) {
  test(`${file} reads back whole`, (t) => {
    const recording = recordingOf(path.basename(file, '.json'));
    t.deepEqual(plain(readRecordingFiles(folderWith(t, toFiles(recording, 'digest')), 'digest')), recording);
  });
}

test("another row's recording, or one that lost a request, is not read", (t) => {
  const folder = folderWith(t, toFiles(recordingOf('pi-calls'), 'digest'));
  t.is(readRecordingFiles(folder, 'other'), undefined);
  fs.writeFileSync(path.join(folder, 'requests.jsonl'), read(folder, 'requests.jsonl').replace(/.*\n/, ''));
  t.is(readRecordingFiles(folder, 'digest'), undefined);
});

test('a new marker is answered from the stored recording, and is out of date once that is gone', async (t) => {
  const { harness, rows } = matrixOf('rows: {a: }');
  const recording = recordingOf('claude-code-calls');
  const observation = observe(harness, rows[0], recording);
  const store = new ResultStore(folderWith(t), { name: 'm', mode: 'scripted' });
  const evidence = await store.save(observation, [], toFiles(recording, observation.digest));

  const later = matrixOf({ rows: { a: { markers: ['MINE-BODY'] } } });
  const open = () => openCell(store, later, later.rows[0], '2.1.303');
  t.like(open(), { facts: { ...observation.facts, 'markers.MINE-BODY': 1 } });
  t.deepEqual(open().checkWarnings, []);
  fs.rmSync(evidence, { recursive: true });
  t.like(open(), { facts: { 'markers.MINE-BODY': undefined }, checkWarnings: [{ code: 'out-of-date' }] });
});
