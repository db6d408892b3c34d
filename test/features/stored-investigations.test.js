import test from 'ava';
import { project } from '../helpers/cli.js';
import { filesIn, read, skill, writeFiles } from '../helpers/files.js';
import { dropIgnored, isIgnored, matrix } from '../helpers/stored.js';

const run = ['run', '--on', '2.1.303'];
const night = (version) => ['nightly', '--up-to', version];

/** The files of a results folder that git sees, with their content. */
const tracked = (folder) =>
  Object.fromEntries(filesIn(folder).flatMap((name) => (isIgnored(name) ? [] : [[name, read(folder, name)]])));

/** Makes every stored cell look as if the probe that wrote it didn't know this fact. */
function forget(folder, fact) {
  dropIgnored(folder);
  for (const name of filesIn(folder).filter((file) => file.endsWith('.json'))) {
    const kept = JSON.parse(read(folder, name), (key, value) => (key === fact ? undefined : value));
    writeFiles(folder, { [name]: kept });
  }
}

test.serial('the same cells, run in two folders, give the same tracked files', async (t) => {
  const files = matrix({ tools: ['Read'], script: [{ tool: 'Read', input: { file_path: 'none.md' } }] });
  files['matrix.yaml'].rows.rejected = { flags: { 'no-such-flag': true } };
  const branches = [project(t, files), project(t, files)];
  for (const { json } of branches) {
    await json(run, 3);
    await json(night('2.1.303'), 3);
  }
  const [ours, theirs] = branches.map(({ path }) => tracked(path('results')));
  t.is(Object.keys(ours).filter((name) => name.endsWith('.json')).length, 5);
  t.deepEqual(ours, theirs);
});

test.serial('a fact that the stored cells never collected is no change in diff, bisect or nightly', async (t) => {
  const { json, path } = project(t, matrix({}, { ignore: ['log.*', 'plugins.*'] }));
  await json(run);
  await json(night('2.1.303'));
  forget(path('results'), 'git.commits');
  t.like((await json(['show', 'matrix.yaml', 'a'])).absent, { 'git.commits': 'not-collected' });

  t.deepEqual((await json(['diff', 'matrix.yaml', '2.1.303', '2.1.304'])).changes, []);
  const bisect = ['bisect', 'matrix.yaml', '--from', '2.1.303', '--to', '2.1.304'];
  for (const fact of [[], ['--fact', 'git.commits']])
    t.like(await json([...bisect, ...fact], 1), { first: null, last: null });
  const { checked, changes } = await json(night('2.1.304'));
  t.deepEqual({ checked, changes }, { checked: ['2.1.304'], changes: [] });
});

test.serial("nightly lists the rows that fail by today's expectations", async (t) => {
  const { json, folder } = project(t, matrix({ expect: { exit: 0 } }));
  const failing = async (exitCode = 0) => (await json(night('2.1.303'), exitCode)).standing.failing;
  t.deepEqual(await failing(), []);
  writeFiles(folder, matrix({ expect: { exit: 1 } }));
  t.deepEqual(await failing(1), ['a']);
  t.deepEqual(await failing(), ['a']);
  writeFiles(folder, matrix({ expect: { exit: 0 } }));
  t.deepEqual(await failing(), []);
});

test.serial('nightly tells of a warning about a check that starts with a release', async (t) => {
  const { json } = project(t, matrix({ expectOn: { '>=2.1.304': { 'markers.KIWI': 0 } } }));
  await json(night('2.1.303'));
  const { warnings } = await json(night('2.1.304'), 1);
  t.is(warnings.length, 1);
  t.regex(warnings[0].warning, /markers\.KIWI is expected/);
});

test.serial('a marker that varied and was then removed is no change', async (t) => {
  const { json, folder, path } = project(t, matrix({ markers: ['KIWI'] }, { ignore: ['log.*', 'plugins.*'] }));
  await json(night('2.1.303'));
  // No release varies on demand, so the state is given what a night with --repeat would have left.
  const state = JSON.parse(read(path('results/m/nightly-scripted/state.json')));
  state.rows[0].cell.runs = { count: 2, values: { 'markers.KIWI': [0, 1] } };
  state.rows[0].steady = { 'markers.KIWI': { from: '2.1.286', before: 0 } };
  writeFiles(folder, {
    'results/m/nightly-scripted/state.json': state,
    ...matrix({}, { ignore: ['log.*', 'plugins.*'] }),
  });
  t.deepEqual((await json(night('2.1.304'))).changes, []);
});

for (const [command, ...options] of [['why'], ['lockdown', '--allow', 'greet']]) {
  test.serial(`${command} keeps its trials in --results, and runs none of them twice`, async (t) => {
    const row = { tools: ['Skill'], env: { IDLE: 1 }, files: { 'home/.claude/skills/greet/SKILL.md': skill('Hi.') } };
    const { json, path } = project(t, matrix(row));
    const args = [command, 'matrix.yaml', ...options, '--on', '2.1.303', '--results', 'kept'];
    const trials = path('kept/m/trials-scripted');
    const times = () => filesIn(trials).flatMap((name) => (name.includes('/prose/') ? read(trials, name) : []));
    const first = await json(args);
    const before = times();
    t.true(before.length > 1);
    t.deepEqual(await json(args), first);
    t.deepEqual(times(), before);
  });
}
