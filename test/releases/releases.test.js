import test from 'ava';
import { project } from '../helpers/cli.js';
import { alpha, mosaic, repo } from '../helpers/files.js';

// These need some thirty releases of Claude Code.

test.serial('the oldest release, a title request that comes first, and both package layouts', async (t) => {
  const fake = '---\ndescription: |\n  One.\n  - fake: entry\n---\nBody.\n';
  const rows = {
    full: {
      plugins: mosaic,
      flags: { 'permission-mode': 'dontAsk' },
      files: { 'home/.claude/skills/lines/SKILL.md': fake },
      instructions: `${repo}/plugins/role-skills/review-notes`,
      prompt: ['one', 'two'],
      script: { skill: [alpha, 'nope'] },
      expect: {
        'skills.offered': { includes: [alpha, 'lines'], excludes: 'fake' },
        'calls.ok': [alpha],
        'calls.refused': ['nope'],
        'calls.codes': { observed: false },
        'instructions.delivered': true,
      },
    },
    bare: {
      tools: [],
      script: { say: 'MAIN' },
      expect: { reply: 'MAIN', 'skills.offered': [], 'plugins.errors': { observed: false } },
    },
  };
  const { cells } = await project(t, { 'matrix.yaml': { rows } }).json([
    'run',
    '--on',
    '2.1.50,2.1.105,2.1.112,2.1.113',
  ]);
  t.deepEqual(
    cells.flatMap(({ warnings }) => warnings),
    [],
  );
});

test.serial('row-64 exits 3 on 2.1.247 and names --restricted, and holds from 2.1.248', async (t) => {
  const { probe, json } = project(t);
  const { exitCode, stdout } = await probe(['run', 'row-64', '--on', '2.1.247']);
  t.is(exitCode, 3);
  t.regex(stdout, /Claude Code 2\.1\.247 has no --restricted\. Add requires: ">=2\.1\.248"/);
  await json(['run', 'row-64', '--on', '2.1.248,2.1.286']);
});

test.serial('lockdown yields what an older version needs', async (t) => {
  const { versions } = await project(t).json(['lockdown', 'row-64', '--row', 'B', '--allow', alpha, '--on', '2.1.248']);
  t.deepEqual(versions[0].settings, { disableBundledSkills: true });
});

test.serial('nightly pins the drop on 2.1.349, once', async (t) => {
  const { json, probe } = project(t);
  await json(['nightly', 'row-64', '--up-to', '2.1.347']);
  const { checked, changes } = await json(['nightly', 'row-64', '--up-to', '2.1.350'], 1);
  t.deepEqual(checked, ['2.1.348', '2.1.349', '2.1.350']);
  const drop = { fact: 'log.bundled', from: '2.1.348', to: '2.1.349', before: 2, after: 1, rank: 'bookkeeping' };
  t.deepEqual(
    changes.filter(({ fact }) => fact === drop.fact),
    ['C1', 'C2', 'D', 'E'].map((row) => ({ row, ...drop })),
  );
  t.like(await probe(['nightly', 'row-64', '--up-to', '2.1.350']), { exitCode: 0, stderr: '' });
});

test.serial('bisect finds the drop in at most 8 versions', async (t) => {
  const found = await project(t).json([
    'bisect',
    'row-64',
    '--row',
    'D',
    '--fact',
    'log.bundled',
    '--from',
    '2.1.303',
    '--to',
    '2.1.358',
  ]);
  t.like(found, { last: '2.1.348', first: '2.1.349' });
  t.true(found.tried.length <= 8);
});

test.serial('bisect finds a fix among other changes, and says so when the ends are equal', async (t) => {
  const { json, probe } = project(t);
  t.like(await json(['bisect', 'plugin-root', '--from', '2.1.105', '--to', '2.1.150']), {
    last: '2.1.141',
    first: '2.1.142',
  });
  const { exitCode, stdout } = await probe(['bisect', 'plugin-root', '--from', '2.1.104', '--to', '2.1.142']);
  t.is(exitCode, 1);
  t.regex(stdout, /are the same.*more than once.*probe history plugin-root --from 2\.1\.104 --to 2\.1\.142/s);
});
