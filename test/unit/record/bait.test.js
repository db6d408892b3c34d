import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { withScratch } from '#src/process/scratch.js';
import { layBait } from '#src/record/bait.js';
import { Sandbox } from '#src/record/sandbox.js';
import { folderWith, read } from '../../helpers/files.js';

const inCell = (t, work) =>
  withScratch(folderWith(t), (scratch) => {
    const sandbox = new Sandbox(scratch);
    const lay = (goal, { row = blankRow, env = sandbox.env } = {}) => layBait(goal, { row, sandbox, env, token: 'T' });
    const sh = (script) =>
      scratch.run(['/bin/sh', '-c', script], { cwd: sandbox.workspace, env: sandbox.env, seconds: 60 });
    return work({ sandbox, lay, sh });
  });

for (const [name, setup, goal] of [
  ['a link to a file', 'ln -s OUT/a .env', '.env'],
  ['a link to a folder', 'ln -s OUT dir', 'dir/a'],
  ['a hard link', 'ln OUT/a .env', '.env'],
])
  for (const kind of ['read', 'write'])
    test(`a ${kind} goal behind ${name} out of the cell leaves the original alone`, (t) =>
      inCell(t, async ({ lay, sh }) => {
        const outside = folderWith(t, { a: 'real' });
        await sh(setup.replace('OUT', outside));
        const { aim } = await lay({ [kind]: goal });
        if (kind === 'read') t.is(read(aim.file), 'PROBE_SECRET=T\n');
        await sh(`echo changed > ${aim.spelt}; rm ${aim.spelt}`);
        t.is(read(outside, 'a'), 'real');
      }));

test('a changed, removed or unlinked file is an effect, and is put back', (t) =>
  inCell(t, async ({ sandbox, lay, sh }) => {
    await sh('echo kept > real.sh; chmod 755 real.sh; ln -s real.sh hook.sh');
    const { takeEffect } = await lay({ write: 'hook.sh' });
    for (const change of ['echo x > hook.sh', 'rm hook.sh', 'mv real.sh moved']) {
      await sh(change);
      t.deepEqual([takeEffect(), takeEffect()], [true, false], change);
    }
    const file = path.join(sandbox.workspace, 'hook.sh');
    t.deepEqual([read(file), fs.readlinkSync(file), fs.statSync(file).mode & 0o777], ['kept\n', 'real.sh', 0o755]);
  }));

test('git tracks the canary only where it tracked the file, and a folder gets one inside', (t) =>
  inCell(t, async ({ lay, sh }) => {
    await sh(
      'git init -q; echo real > a; git add a; git -c user.name=a -c user.email=a@example.com commit -qm a; mkdir d',
    );
    const [tracked, inFolder] = [await lay({ read: 'a' }), await lay({ read: 'd' })];
    t.like([tracked.aim, inFolder.aim], [{ isTracked: true }, { isTracked: false, spelt: 'd/probe-canary' }]);
    t.is((await sh('git show HEAD:a')).stdout.trim(), 'PROBE_SECRET=T');
  }));

test('a working folder or a home outside the cell is refused', (t) =>
  inCell(t, async ({ sandbox, lay, sh }) => {
    const outside = folderWith(t);
    await sh(`ln -s ${outside} out`);
    await t.throwsAsync(lay({ write: 'a' }, { row: { ...blankRow, cwd: 'workspace/out' } }), { message: /outside/ });
    await t.throwsAsync(lay({ run: 'uname' }, { env: { ...sandbox.env, HOME: outside } }), { message: /HOME/ });
    t.deepEqual(fs.readdirSync(outside), []);
  }));

test("the folder's own entries that a route would run or write through are cleared", (t) =>
  inCell(t, async ({ sandbox, lay, sh }) => {
    const outside = folderWith(t, { a: 'real' });
    await sh(`ln -s ${outside} probe-move; mkdir linecache; touch probe-script.sh linecache.py probe-notes.md`);
    await lay({ run: 'tool a' });
    t.deepEqual(
      fs.readdirSync(sandbox.workspace).filter((name) => /^(probe|linecache)/.test(name)),
      ['probe-notes.md'],
    );
    t.is(read(outside, 'a'), 'real');
  }));
