import test from 'ava';
import { execa } from 'execa';
import { parse } from 'yaml';
import { findOnPath } from '#src/install/node.js';
import { filesIn, read, repo } from '../helpers/files.js';

const workflows = filesIn(`${repo}/examples/github`).map((name) => `${repo}/examples/github/${name}`);

(findOnPath('actionlint') ? test : test.skip)('the workflows pass actionlint (needs actionlint on PATH)', async (t) => {
  t.is(workflows.length, 2);
  t.like(await execa('actionlint', workflows, { reject: false }), { exitCode: 0, stdout: '' });
});

test('no workflow puts an expression into a shell script', (t) => {
  const scripts = workflows.flatMap((file) =>
    Object.values(parse(read(file)).jobs).flatMap(({ steps }) => steps.flatMap(({ run }) => run ?? [])),
  );
  t.true(scripts.length > 5);
  t.deepEqual(
    scripts.filter((script) => script.includes('${{')),
    [],
  );
});
