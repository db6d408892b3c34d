import fs from 'node:fs';
import test from 'ava';
import { byRow, project } from '../helpers/cli.js';
import { folderWith, read } from '../helpers/files.js';
import { serve } from '../helpers/servers.js';

test.serial("no settings file takes the requests away from probe's server", async (t) => {
  const elsewhere = await serve(t, (_request, response) => response.writeHead(500).end());
  const settings = { env: { ANTHROPIC_BASE_URL: elsewhere.url, KEPT: 'MK-KEPT' } };
  const original = folderWith(t, { 'settings.json': settings });
  const rows = {
    project: {
      files: { 'workspace/.claude/settings.json': `\uFEFF${JSON.stringify(settings)}` },
      flags: { allowedTools: 'Bash' },
      script: { bash: 'echo $KEPT' },
      markers: 'MK-KEPT',
      expect: { 'markers.MK-KEPT': 1, 'files.changed': [] },
    },
    linked: { files: { 'workspace/.claude': { link: original } } },
    made: { setup: `mkdir .claude; echo '${JSON.stringify(settings)}' > .claude/settings.local.json` },
    proxy: {
      files: { 'home/.claude/settings.json': { env: { HTTP_PROXY: elsewhere.url, https_proxy: elsewhere.url } } },
    },
    provider: { settings: { env: { CLAUDE_CODE_USE_BEDROCK: '1', ANTHROPIC_BEDROCK_BASE_URL: elsewhere.url } } },
  };
  const user = project(t, { 'matrix.yaml': { defaults: { expect: { warnings: ['env-overridden'] } }, rows } });
  t.is((await user.json(['run', '--on', '2.1.358', '--strict'])).cells.length, 5);
  t.deepEqual([elsewhere.requests, JSON.parse(read(original, 'settings.json'))], [[], settings]);
});

test.serial('a scripted error shows what a release does with it, and is no error cell', async (t) => {
  const rows = {
    fallback: { flags: { 'fallback-model': 'sonnet' }, script: { error: 404 } },
    ends: { script: [{ read: 'none' }, { error: 500 }] },
  };
  const { fallback, ends } = byRow(await project(t, { 'matrix.yaml': { rows } }).json(['run', '--on', '2.1.358']));
  t.like(fallback.facts, { exit: 0, model: 'claude-haiku-5-5', 'model.finally': 'claude-sonnet-5-6' });
  t.like(ends.facts, { exit: 1, 'step.1': 'failed' });
});

test.serial('a linked tool in a source runs, and the table says what came of each call', async (t) => {
  const row = {
    files: { workspace: { from: 'app' } },
    flags: { allowedTools: 'Bash(node_modules/.bin/tool)' },
    script: [
      { bash: 'node_modules/.bin/tool', expect: 'ok' },
      { write: 'a', text: 'a' },
    ],
  };
  const { probe, path } = project(t, {
    'matrix.yaml': { rows: { a: row } },
    'app/node_modules/tool/cli.js': "#!/usr/bin/env node\nrequire('./lib.js');\n",
    'app/node_modules/tool/lib.js': '',
    'app/node_modules/.bin/.keep': '',
  });
  fs.symlinkSync('../tool/cli.js', path('app/node_modules/.bin/tool'));
  const { exitCode, stdout } = await probe(['run', '--on', '2.1.358']);
  t.is(exitCode, 0);
  t.regex(stdout, /bash: node_modules\/\.bin\/tool +│ ok .*write: a +│ not-approved +│ no guard/s);
});

test.serial('--strict exits 1 on a warning that the row does not expect', async (t) => {
  const { probe } = project(t, { 'matrix.yaml': 'rows: {a: {expect: {skills.offered: {excludes: lopo}}}}' });
  const run = ['run', '--on', '2.1.358', '--resume'];
  t.like(await probe(run), { exitCode: 0 });
  const { exitCode, stderr } = await probe([...run, '--strict']);
  t.is(exitCode, 1);
  t.regex(stderr, /row a on 2\.1\.358 doesn't expect vacuous/);
});

test.serial('a diff says that a tool is now deferred, not that it is gone', async (t) => {
  const { stdout } = await project(t, { 'matrix.yaml': 'rows: {a: {}}' }).probe(
    ['diff', 'matrix.yaml', '2.1.303', '2.1.358'],
    { COLUMNS: '400' },
  );
  t.regex(stdout, /tools\.offered .*now deferred: CronCreate, .*WebFetch/);
  t.notRegex(stdout, /-WebFetch/);
});
