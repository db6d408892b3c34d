import fs from 'node:fs';
import test from 'ava';
import semver from 'semver';
import { project } from '../helpers/cli.js';
import { repo } from '../helpers/files.js';

// The slow-mcp probe races a server against the start of a session, so no other test runs beside this file.

test.serial('every regression probe holds on the versions it names', async (t) => {
  const runsPi = semver.gte(process.version, '22.19.0') || process.env.PROBE_NODE;
  const folder = `${repo}/probes/regressions`;
  const names = fs.readdirSync(folder).filter((name) => runsPi || !name.startsWith('pi-'));
  const all = await project(t).json(['run', ...names.map((name) => `${folder}/${name}`)]);
  t.is(all.length, runsPi ? 8 : 7);
  t.true(all.every(({ cells }) => cells.length > 0 && cells.every(({ status }) => status === 'ok')));
});
