import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { read as readSession } from '#src/harness/copilot/read/session.js';
import { read, repo } from '../../../../helpers/files.js';

// Excerpts of what Copilot CLI 1.0.102 wrote for the prompts "Go.", "/compact" and "Again.". No test runs that session,
// because Copilot sometimes never exits after /compact.
const stdout = read(repo, 'test/fixtures/copilot/compaction-stdout.jsonl');
const transcript = read(repo, 'test/fixtures/copilot/compaction-transcript.jsonl');

const counts = test.macro((t, printed, written, expected) => {
  const { compactions } = readSession({
    row: blankRow,
    root: '/cell',
    launch: { command: [] },
    ended: { stdout: printed, stderr: '', exitCode: 0 },
    files: { '/cell/home/.copilot/session-state/1/events.jsonl': written },
    folders: [],
    exchanges: [],
    main: [],
  });
  t.is(compactions, expected);
});

const failed = transcript.replace('"success":true', '"success":false');
const ofChild = transcript.replace('{"type":"session.compaction_complete"', '$&,"agentId":"1"');
const lastProcess = stdout.slice(stdout.lastIndexOf('{"type":"user.message"'));

test('/compact counts as one compaction', counts, stdout, transcript, 1);
test('a compaction that failed does not count', counts, stdout, failed, 0);
test("a child's compaction does not count", counts, stdout, ofChild, 0);
test("an earlier session's compaction does not count", counts, lastProcess, transcript, 0);
test('without a transcript, the count is null', counts, stdout, null, null);
