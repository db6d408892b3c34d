import fs from 'node:fs';
import test from 'ava';
import { project } from '../helpers/cli.js';

const alerts = test.macro(async (t, from, to, exitCode, rank) => {
  const { json, path } = project(t);
  await json(['nightly', 'row-64', '--up-to', from]);
  fs.cpSync(path('results'), path('copy'), { recursive: true });
  const { changes } = await json(['nightly', 'row-64', '--up-to', to, '--alert', 'given'], exitCode);
  t.true(changes.some((change) => change.rank === rank));
  await json(['nightly', 'row-64', '--up-to', to, '--results', 'copy'], 1);
});

test.serial('--alert given is silent about bookkeeping', alerts, '2.1.303', '2.1.304', 0, 'bookkeeping');
test.serial('--alert given speaks when the model moves', alerts, '2.1.292', '2.1.293', 1, 'given');
