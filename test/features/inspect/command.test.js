import fs from 'node:fs';
import test from 'ava';
import { execa } from 'execa';
import { cli, project } from '../../helpers/cli.js';
import { filesIn, folderWith, read, skill, writeFiles } from '../../helpers/files.js';
import { commit, git } from '../../helpers/inspect/checkouts.js';

const on = ['--on', '2.1.303'];
const hook = (command) => ({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] } });

function commitAll(folder) {
  git(folder, 'init');
  commit(folder);
}

test('--base counts only new findings, in JSON, SARIF and the step summary, and writes nothing else', async (t) => {
  const { folder, json } = project(t, { 'app/CLAUDE.md': 'See @docs/old.md\n', 'app/docs/a.md': 'Text.' });
  commitAll(folder);
  writeFiles(folder, {
    'app/CLAUDE.md': 'See @docs/new.md\n\nSee @docs/old.md\n',
    'app/.claude/skills/ship/SKILL.md': skill('Ships.'),
  });
  const [before, out] = [filesIn(folder), folderWith(t)];
  const found = await json(['inspect', 'app', ...on, '--base', 'HEAD', '--out', `${out}/a.sarif`], 1, {
    GITHUB_STEP_SUMMARY: `${out}/summary`,
  });
  t.deepEqual(
    found.findings.map(({ file, line }) => [file, line]),
    [['CLAUDE.md', 1]],
  );
  t.is(found.base.knownFindings, 1);
  const { results } = JSON.parse(read(out, 'a.sarif')).runs[0];
  t.deepEqual(
    results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri),
    ['app/CLAUDE.md'],
  );
  t.regex(read(out, 'summary'), /1 new finding.*Added skill ship: offered/s);
  t.deepEqual(filesIn(folder), before);
});

test('--on with two versions answers for each, and a pipe gives no consent', async (t) => {
  const mark = `${folderWith(t)}/ran`;
  const { probe } = project(t, { '.claude/settings.json': hook(`touch ${mark}`) });
  const { exitCode, stdout, stderr } = await probe(['inspect', '--on', '2.1.303,2.1.358']);
  t.is(exitCode, 0, stderr);
  t.regex(
    stdout,
    /No findings on Claude Code 2\.1\.303; 1 hook not run\. No findings on Claude Code 2\.1\.358; 1\s+hook\s+not\s+run\..*Changes from 2\.1\.303 to 2\.1\.358.*--trust/s,
  );
  t.notRegex(stderr, /Run them/);
  t.false(fs.existsSync(mark));
});

test("SARIF names a link's target, and a pipe is told of the progress", async (t) => {
  const { folder, probe, path } = project(t, { 'app/a.txt': '', 'shared/rules.md': '@gone.md\n' });
  fs.symlinkSync('../shared/rules.md', path('app/CLAUDE.md'));
  commitAll(folder);
  const { stdout, stderr } = await probe(['inspect', 'app', ...on, '--format', 'sarif']);
  const [{ level, locations }] = JSON.parse(stdout).runs[0].results;
  t.deepEqual([level, locations[0].physicalLocation.artifactLocation.uri], ['warning', 'shared/rules.md']);
  t.regex(stderr, /^Inspecting on Claude Code 2\.1\.303/m);
});

const atTerminal = test.macro(async (t, reply, runs) => {
  const mark = `${folderWith(t)}/ran`;
  const { folder, env } = project(t, { '.claude/settings.json': hook(`touch ${mark}`) });
  const command = `"${process.execPath}" "${cli}" inspect ${on.join(' ')}`;
  const child = execa('script', ['-qec', command, '/dev/null'], { cwd: folder, env, extendEnv: false });
  child.stdout.on('data', (chunk) => String(chunk).includes('[y/N]') && child.stdin.write(reply));
  t.regex((await child).stdout, /settings\.json:1 .*touch .*Run them\? \[y\/N\]/s);
  t.is(fs.existsSync(mark), runs);
});
const onLinux = process.platform === 'linux' ? test : test.skip;
onLinux('a yes at a terminal lets the listed programs run', atTerminal, 'y\n', true);
onLinux('a bare Enter at a terminal does not', atTerminal, '\n', false);

test('bad usage exits 2 and names the cause', async (t) => {
  const { probe } = project(t, { 'a.txt': '' });
  for (const [args, cause] of [
    [['nowhere'], /nowhere is not a folder/],
    [['--base', 'main'], /no git repository/],
    [['--json', '--format', 'sarif'], /two things/],
  ]) {
    const { exitCode, stderr } = await probe(['inspect', ...on, ...args]);
    t.is(exitCode, 2);
    t.regex(stderr, cause);
  }
});
