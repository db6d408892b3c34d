import test from 'ava';
import { readLoggedRuns } from '#src/harness/claude-code/read/hooks/log.js';

test('hook runs are not observed if the log has their output and not their ends', (t) => {
  const ended = '2026-12-25T13:11:22.346Z [DEBUG] Hooks: PreToolUse:Bash [./gone.sh] finished with status 127 (37ms)';
  const printed = String.raw`2026-12-25T13:11:22.347Z [ERROR] "Hook PreToolUse:Bash (PreToolUse) error: status code 127\nstderr:\n/bin/sh: 1: ./gone.sh: not found"`;
  t.like(readLoggedRuns(`${ended}\n${printed}`), [
    { status: 127, stdout: '', stderr: '/bin/sh: 1: ./gone.sh: not found' },
  ]);
  t.is(readLoggedRuns(`${ended.replace('finished', 'ended')}\n${printed}`), null);
});
