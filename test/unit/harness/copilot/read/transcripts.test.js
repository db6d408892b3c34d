import os from 'node:os';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import { transcripts } from '#src/harness/copilot/read/transcripts.js';
import { countUsage } from '#src/investigate/usage.js';

// Copilot CLI 1.0.102 wrote these lines. The skill `other` was called by a child.
const recorded = fileURLToPath(new URL('../../../../fixtures/copilot/transcript.jsonl', import.meta.url));

test("a transcript's calls count once, and a denial, an unknown skill or a failed command is no success", async (t) => {
  const { tools, tornLines } = await countUsage(recorded, [{ transcripts }]);
  t.is(tornLines, 0);
  t.deepEqual(
    tools.map(({ kind, name, attempted, succeeded }) => `${kind} ${name} ${succeeded}/${attempted}`),
    ['tool skill 2/3', 'tool bash 0/2', 'skill absent 0/1', 'skill notes 1/1', 'skill other 1/1', 'tool task 1/1'],
  );
  t.is(tools.find(({ name }) => name === 'notes').lastSucceeded, '2026-12-29T03:45:50.816Z');
});

test("a command's status is read as each release gives it", (t) => {
  const isOk = (content, shellExecution) =>
    transcripts.read({
      type: 'tool.execution_complete',
      data: { success: true, result: { content }, shellExecution },
    })[0].ok;
  t.false(isOk('no\n<exited with exit code 3>'));
  t.false(isOk('no', { exitCode: 3 }));
  t.true(isOk('<exited with exit code 3>\n<exited with exit code 0>'));
});

test('COPILOT_HOME moves the transcripts', (t) => {
  t.is(transcripts.folder({ COPILOT_HOME: '/kept' }), '/kept/session-state');
  t.is(transcripts.folder({ COPILOT_HOME: '' }), `${os.homedir()}/.copilot/session-state`);
});
