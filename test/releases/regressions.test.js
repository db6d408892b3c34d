import test from 'ava';
import { project } from '../helpers/cli.js';
import { repo } from '../helpers/files.js';

// The slow-mcp probe races a server against the start of a session, so no other test runs beside this file.

test.serial('every regression probe holds on the versions it names', async (t) => {
  const all = await project(t).json(['run', `${repo}/probes/regressions`]);
  t.is(all.length, 7);
  t.true(all.every(({ cells }) => cells.length > 0 && cells.every(({ status }) => status === 'ok')));
});
