import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { readRecordingFiles, toRecordingFiles } from '#src/store/recording-files.js';
import { filesIn, folderWith, read, repo } from '../../helpers/files.js';
import { recordingOf } from '../../helpers/recordings.js';

const plain = (value) => JSON.parse(JSON.stringify(value));

for (const file of filesIn(`${repo}/test/fixtures/recordings`)) {
  test(`${file} reads back whole`, (t) => {
    const recording = recordingOf(path.basename(file, '.json'));
    t.deepEqual(plain(readRecordingFiles(folderWith(t, toRecordingFiles(recording, 'digest')), 'digest')), recording);
  });
}

test("another row's recording, or one that lost a request, is not read", (t) => {
  const folder = folderWith(t, toRecordingFiles(recordingOf('pi-calls'), 'digest'));
  t.is(readRecordingFiles(folder, 'other'), undefined);
  fs.writeFileSync(path.join(folder, 'requests.jsonl'), read(folder, 'requests.jsonl').replace(/.*\n/, ''));
  t.is(readRecordingFiles(folder, 'digest'), undefined);
});
