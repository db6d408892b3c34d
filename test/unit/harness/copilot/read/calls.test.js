import test from 'ava';
import { judgeCalls } from '#src/harness/copilot/read/calls.js';

for (const [code, message, outcome] of [
  ['denied', 'Permission denied by a PermissionRequest hook: nope', 'denied-by-hook'],
  ['denied', 'Permission to search this path was denied.', 'denied-by-rule'],
  ['failure', "Command not executed. The 'kill' command must specify at least one numeric PID.", 'denied'],
])
  test(`"${message}" is ${outcome} in an error, and ok as a command's output`, (t) => {
    const call = { id: '1', name: 'bash', input: {}, result: message };
    const judge = (data) =>
      judgeCalls([call], [{ type: 'tool.execution_complete', data: { toolCallId: '1', ...data } }], [])[0].outcome;
    t.is(judge({ success: false, error: { code, message } }), outcome);
    t.is(judge({ success: true, shellExecution: { exitCode: 0 } }), 'ok');
  });
