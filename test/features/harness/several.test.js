import fs from 'node:fs';
import test from 'ava';
import semver from 'semver';
import { project } from '../../helpers/cli.js';
import { read, repo } from '../../helpers/files.js';

const needsNode22 = semver.lt(process.version, '22.19.0') && !process.env.PROBE_NODE ? test.serial.skip : test.serial;
const skill = (name) => `---\nname: ${name}\ndescription: Does one thing.\n---\nText.\n`;
const placesOf = ({ cells }) => cells.map(({ row, harness, status }) => `${row} ${harness} ${status}`);
const versions = { 'claude-code': ['2.1.303'], pi: ['0.74.2'] };

needsNode22('three harnesses share one table in every format, and two can be compared', async (t) => {
  const { json, probe } = project(t, { 'matrix.yaml': read(repo, 'test/fixtures/three-harnesses.yaml') });
  const results = await json(['run']);
  t.deepEqual(results.harnesses, ['claude-code', 'pi', 'codex']);
  t.is(results.cells.filter(({ status }) => status === 'ok').length, 6);
  t.deepEqual(placesOf(await json(['report'])), placesOf(results));

  const report = async (format) => (await probe(['report', '--format', format])).stdout;
  t.regex(await report('md'), /^\| Run \| Claude Code 2\.1\.358 \| pi 1\.10\.0 \| Codex 0\.177\.3 \|$/m);
  t.regex(await report('html'), /Claude Code 2\.1\.358<\/th><th[^>]*>pi 1\.10\.0<\/th><th[^>]*>Codex 0\.177\.3</);
  t.regex(await report('junit'), /<testsuites [^>]*tests="6" failures="0" errors="0" skipped="0"/);

  const { changes, notCompared } = await json(['diff', 'matrix.yaml', 'claude-code@2.1.358', 'pi@1.10.0'], 1);
  const step = changes.find(({ row, fact }) => row === 'agents-folder' && fact === 'step.1');
  t.like(step, { from: 'claude-code@2.1.358', to: 'pi@1.10.0', before: 'refused', after: 'ok' });
  t.true(notCompared.facts.includes('log.bundled'));
  t.false(changes.some(({ fact }) => fact === 'log.bundled'));
});

test.serial('shards divide the cells of all harnesses, and merge misses one that is absent', async (t) => {
  const matrix = { name: 'm', harness: ['claude-code', 'pi'], versions, rows: { a: {}, b: { for: { pi: false } } } };
  const { json } = project(t, { 'matrix.yaml': matrix });
  const shard = async (index) => placesOf(await json(['run', '--shard', `${index}/2`, '--results', `s${index}`]));
  t.deepEqual(await shard(1), ['a claude-code ok', 'b claude-code ok']);
  t.deepEqual(await shard(2), ['a pi ok', 'b pi skipped']);
  t.like(await json(['merge', 's1', '--results', 'half'], 3), { matrices: [{ missing: ['2/2'] }] });
  t.false((await json(['report', '--results', 'half'])).complete);
  t.true((await json(['merge', 's1', 's2'])).complete);
  t.like(await json(['report']), { complete: true, cells: { length: 4 } });
});

test.serial('a matrix that gains a harness keeps its results and its nightly state', async (t) => {
  const { json, path } = project(t, { 'matrix.yaml': { name: 'm', versions: ['2.1.303'], rows: { a: {} } } });
  await json(['nightly', '--up-to', '2.1.303']);
  const wider = { name: 'm', harness: ['pi', 'claude-code'], versions, rows: { a: {} } };
  fs.writeFileSync(path('matrix.yaml'), JSON.stringify(wider));
  t.deepEqual(placesOf(await json(['report'])), ['a claude-code ok']);

  const night = async () =>
    (await json(['nightly', '--up-to', 'pi@0.74.2,claude-code@2.1.303'])).map(({ harness, checked }) => [
      harness,
      checked,
    ]);
  t.deepEqual(await night(), [
    ['pi', ['0.74.2']],
    ['claude-code', []],
  ]);
  t.deepEqual(await night(), [
    ['pi', []],
    ['claude-code', []],
  ]);
});

test.serial('inspect says which files each harness gets, and starts nothing without consent', async (t) => {
  const { json, path } = project(t, {
    'repo/.agents/skills/shared/SKILL.md': skill('shared'),
    'repo/.claude/skills/other/SKILL.md': skill('other'),
    'repo/.pi/skills/own/SKILL.md': skill('own'),
    'repo/AGENTS.md': 'Be brief.\n',
    'repo/CLAUDE.md': 'Be kind.\n',
  });
  const marker = path('ran');
  fs.mkdirSync(path('repo/.pi/extensions'));
  fs.mkdirSync(path('repo/.codex'));
  fs.writeFileSync(
    path('repo/.pi/extensions/a.ts'),
    `import fs from 'node:fs';\nfs.writeFileSync(${JSON.stringify(marker)}, '');\nexport default () => {};\n`,
  );
  fs.writeFileSync(path('repo/.codex/config.toml'), `[mcp_servers.a]\ncommand = "touch"\nargs = ["${marker}"]\n`);

  const { targets } = await json(['inspect', 'repo', '--on', 'pi@0.74.2,codex@0.177.3']);
  const named = (state) =>
    targets.map(({ items }) => items.flatMap((item) => (item.file && item.state === state ? item.name : [])).sort());
  t.deepEqual(named('offered'), [
    ['AGENTS.md', 'own', 'shared'],
    ['AGENTS.md', 'shared'],
  ]);
  t.deepEqual(named('not offered'), [
    ['CLAUDE.md', 'other'],
    ['CLAUDE.md', 'other', 'own'],
  ]);
  t.false(fs.existsSync(marker));
  await json(['inspect', 'repo', '--on', 'pi@0.74.2', '--trust']);
  t.true(fs.existsSync(marker));
});
