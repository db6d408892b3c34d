import fs from 'node:fs';
import test from 'ava';
import { observe } from '#src/derive/observe.js';
import { openCell } from '#src/store/open-cell.js';
import { toRecordingFiles } from '#src/store/recording-files.js';
import { ResultStore } from '#src/store/result-store.js';
import { matrixOf } from '../../helpers/cells.js';
import { folderWith } from '../../helpers/files.js';
import { recordingOf, reworded } from '../../helpers/recordings.js';

const recording = recordingOf('claude-code-calls');
const { harness, rows } = matrixOf('rows: {a: }');
const observation = observe(harness, rows[0], recording);
const unanswered = { facts: { 'markers.MINE-BODY': undefined }, checkWarnings: [{ code: 'out-of-date' }] };

/** Stores the cell beside this recording. `open` reads it for a row that has gained a marker since. */
async function storeWith(t, kept) {
  const store = new ResultStore(folderWith(t), { name: 'm', mode: 'scripted' });
  const evidence = await store.save(observation, [], toRecordingFiles(kept, observation.digest));
  const later = matrixOf({ rows: { a: { markers: ['MINE-BODY'] } } });
  return { evidence, open: () => openCell(store, later, later.rows[0], '2.1.303') };
}

test('a new marker is answered from the stored recording, and is out of date once that is gone', async (t) => {
  const { evidence, open } = await storeWith(t, recording);
  t.like(open(), { facts: { ...observation.facts, 'markers.MINE-BODY': 1 } });
  t.deepEqual(open().checkWarnings, []);
  fs.rmSync(evidence, { recursive: true });
  t.like(open(), unanswered);
});

const isDistrusted = test.macro({
  async exec(t, other) {
    const cell = (await storeWith(t, other)).open();
    t.like(cell, unanswered);
    t.like(cell, { source: 'npm', error: null, facts: { model: observation.facts.model } });
  },
  title: (title) => `evidence is not used if it ${title}`,
});

test('contradicts a stored fact', isDistrusted, reworded(recording, observation.facts.model, 'another-model'));
test('is of another program', isDistrusted, { ...recording, target: { ...recording.target, source: '/bin/other' } });
test('is of a session that failed', isDistrusted, recordingOf('claude-code-calls', { ended: { exitCode: 1 } }));
test('has lost its events', isDistrusted, recordingOf('claude-code-calls', { ended: { stdout: '' } }));
