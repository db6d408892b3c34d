import test from 'ava';
import { judge } from '#src/derive/judge.js';
import { alerts } from '#src/investigate/nightly/alert.js';
import { noFindings } from '#src/investigate/nightly/night.js';
import { cellOf, matrixOf } from '../../../helpers/cells.js';
import { nightOf } from '../../../helpers/nights.js';

/**
 * Nights over releases whose `log.sent` is given by `history`. A text there is the fault of an error cell, a map a
 * cell's fields, and a list one of these for each run, of which the last stays.
 */
function nights(history, row = {}) {
  const world = { matrix: matrixOf({ rows: { a: { expect: { 'log.sent': { min: 0 } }, ...row } } }), ran: [] };
  const run = async (_rows, version) => {
    world.ran.push(version);
    const given = history[version.split('.')[2]];
    const value = Array.isArray(given) ? (given.length > 1 ? given.shift() : given[0]) : given;
    const { matrix } = world;
    const judged = (fields) => [judge(matrix, matrix.rows[0], cellOf({ version, ...fields }, matrix), 'scripted')];
    if (typeof value === 'object') return judged(value);
    const outcome = typeof value === 'string' ? { error: 'No.', fault: value } : { facts: { 'log.sent': value } };
    return judged(outcome);
  };
  world.upTo = async (newest, { told = true } = {}) => {
    const releases = history.slice(0, newest + 1).map((_value, index) => `1.0.${index}`);
    const save = async (state) => Object.assign(world, { state: JSON.parse(JSON.stringify(state)) });
    const night = await nightOf({
      matrix: world.matrix,
      mode: 'scripted',
      releases,
      state: world.state,
      run,
      rerun: run,
      recall: () => undefined,
      save,
    });
    if (told && world.state) world.state.unreported = noFindings();
    return { ...night, steps: night.changes.map(({ fact, from, to }) => `${fact} ${from} ${to}`) };
  };
  return world;
}

test('a baseline, then each release against the one before, then nothing', async (t) => {
  const world = nights([0, 1, 1, 2, 1]);
  t.like(await world.upTo(1), { baseline: '1.0.1', checked: ['1.0.1'] });
  const night = await world.upTo(4);
  t.deepEqual(night.checked, ['1.0.2', '1.0.3', '1.0.4']);
  t.deepEqual(night.steps, ['log.sent 1.0.2 1.0.3', 'log.sent 1.0.3 1.0.4']);
  t.deepEqual((await world.upTo(4)).steps, []);
  t.deepEqual((await world.upTo(2)).checked, []);
  t.is(new Set(world.ran).size, 4);
  t.is(world.ran.length, 4 + 2 * 2);
});

test('a changed verdict alerts once', async (t) => {
  const world = nights([1, -1, -1]);
  await world.upTo(0);
  t.deepEqual((await world.upTo(1)).steps, ['log.sent 1.0.0 1.0.1', 'verdict 1.0.0 1.0.1']);
  const night = await world.upTo(2);
  t.deepEqual([night.steps, night.standing.failing], [[], ['a']]);
});

test("a row that can't run is told once, and later compared with its last good cell", async (t) => {
  const world = nights([1, 'session', 'session', 2]);
  await world.upTo(0);
  t.deepEqual((await world.upTo(1)).broken, [{ row: 'a', version: '1.0.1', error: 'No.' }]);
  const again = await world.upTo(2);
  t.deepEqual([again.broken, again.standing.broken], [[], ['a']]);
  t.deepEqual((await world.upTo(3)).steps, ['log.sent 1.0.0 1.0.3']);
});

test("a release that won't install holds the state for two runs, and is skipped on the third", async (t) => {
  const world = nights([1, 'install', 2]);
  await world.upTo(0);
  for (const attempt of [1, 2]) t.regex((await world.upTo(2)).stopped, new RegExp(`attempt ${attempt} of 3`));
  t.is(world.state.position, '1.0.0');
  t.like(await world.upTo(2), { stopped: null, skipped: [{ version: '1.0.1' }], steps: ['log.sent 1.0.0 1.0.2'] });
});

test('a fault of the machine never gets a release skipped', async (t) => {
  const world = nights([1, 'environment']);
  await world.upTo(0);
  for (let run = 0; run < 5; run++) t.like(await world.upTo(1), { stopped: 'No.', position: '1.0.0' });
});

test('an edit runs the baseline again, and is no change', async (t) => {
  const history = [1, 5];
  const world = nights(history);
  await world.upTo(0);
  history[0] = 5;
  world.matrix = matrixOf({ rows: { a: { tools: [] } } });
  const night = await world.upTo(1);
  t.deepEqual([night.baseline, night.steps, world.ran], ['1.0.0', [], ['1.0.0', '1.0.0', '1.0.1']]);
});

test('findings that were never told are told by the next run', async (t) => {
  const world = nights([1, 2]);
  await world.upTo(0);
  await world.upTo(1, { told: false });
  t.deepEqual((await world.upTo(1)).steps, ['log.sent 1.0.0 1.0.1']);
  t.is(world.ran.length, 2 + 2);
});

test('mending a broken row shows what the releases that it missed have changed', async (t) => {
  const history = [[1, 'session', 1], 'session'];
  const world = nights(history, { flags: { gone: true } });
  await world.upTo(0);
  t.is((await world.upTo(1)).broken.length, 1);

  world.matrix = matrixOf({ rows: { a: { flags: { 'gone-too': true } } } });
  t.like(await world.upTo(1), { broken: [], standing: { broken: ['a'] } });

  history[1] = 2;
  world.matrix = matrixOf({ rows: { a: {} } });
  const night = await world.upTo(1);
  t.deepEqual([night.steps, night.standing.broken], [['log.sent 1.0.0 1.0.1'], []]);
});

test('a session that fails once is run again', async (t) => {
  const world = nights([1, ['session', 2]]);
  await world.upTo(0);
  const night = await world.upTo(1);
  t.deepEqual([night.broken, night.steps], [[], ['log.sent 1.0.0 1.0.1']]);
});

test('a change that passes through unsteady releases is told once it is steady', async (t) => {
  const unsteady = { facts: { 'log.sent': -1 }, runs: { count: 2, values: { 'log.sent': [1, -1] } } };
  const world = nights([1, unsteady, 1, unsteady, unsteady, -1]);
  await world.upTo(0);
  t.deepEqual((await world.upTo(4)).steps, ['verdict 1.0.0 1.0.1', 'verdict 1.0.1 1.0.2', 'verdict 1.0.2 1.0.3']);
  t.deepEqual((await world.upTo(5)).steps, ['log.sent 1.0.2 1.0.5']);
});

test('an edit whose baseline no longer installs falls back to the release before', async (t) => {
  const history = [1, 1, 2];
  const world = nights(history);
  await world.upTo(1);
  history[1] = 'install';
  world.matrix = matrixOf({ rows: { a: { tools: [] } } });
  for (const attempt of [1, 2]) t.regex((await world.upTo(2)).stopped, new RegExp(`attempt ${attempt} of 3`));
  t.like(await world.upTo(2), { stopped: null, skipped: [{ version: '1.0.1' }], steps: ['log.sent 1.0.0 1.0.2'] });
});

test('a new warning is told once, and is no change', async (t) => {
  const warned = { facts: { 'log.sent': 1 }, warnings: [{ code: 'settings-dropped', message: 'Dropped.' }] };
  const world = nights([1, warned, warned]);
  await world.upTo(0);
  const night = await world.upTo(2);
  t.deepEqual([night.warnings, night.steps], [[{ row: 'a', version: '1.0.1', warning: 'Dropped.' }], []]);
});

test('a row that fails on the first baseline, or after an edit, is reported once', async (t) => {
  const history = [-1];
  const world = nights(history);
  t.like(await world.upTo(0), { failing: [{ row: 'a', cause: 'baseline' }], standing: { failing: ['a'] } });
  t.like(await world.upTo(0), { failing: [], standing: { failing: ['a'] } });

  const edit = (row) => {
    world.matrix = matrixOf({ rows: { a: row } });
    return world.upTo(0);
  };
  t.deepEqual((await edit({ expect: { 'log.sent': -1 } })).failing, []);
  t.like(await edit({ expect: { 'log.sent': 7 } }), { failing: [{ cause: 'edit' }], baseline: null });
  t.deepEqual((await edit({ tools: [], expect: { 'log.sent': 7 } })).failing, []);
  t.deepEqual((await edit({ tools: [], expect: { 'log.sent': -1 } })).failing, []);
  history[0] = 3;
  t.like(await edit({ expect: { 'log.sent': -1 } }), { failing: [{ cause: 'edit' }], changes: [] });
});

test('a difference that a second run of either side does not show is unstable, and no change', async (t) => {
  for (const history of [
    [1, [-1, 1], 1],
    [[5, 1], 1, 1],
  ]) {
    const world = nights(history);
    await world.upTo(0);
    const night = await world.upTo(2);
    t.like(night, { changes: [], failing: [], unstable: [{ row: 'a', fact: 'log.sent', version: '1.0.1' }] });
    t.like(await world.upTo(2), { failing: [], standing: { failing: [] } });
  }
});

test('a row that newly fails on the release before too is put down to the machine', async (t) => {
  const world = nights([[1, -1], -1]);
  await world.upTo(0);
  t.like(await world.upTo(1), { changes: [], failing: [{ cause: 'machine' }] });
});

test('a row that goes from always passing to failing twice in three has changed', async (t) => {
  const runs = (...values) => ({
    facts: { 'log.sent': values[0] },
    runs: { count: 3, values: { 'log.sent': values } },
  });
  const world = nights([1, [runs(-1, 1, -1), 1], [runs(-1, 1, 1), 1]]);
  await world.upTo(0);
  t.deepEqual((await world.upTo(1)).steps, ['verdict 1.0.0 1.0.1']);
  const once = nights([1, [runs(-1, 1, 1), 1]]);
  await once.upTo(0);
  t.like(await once.upTo(1), { steps: [], standing: { failing: [] } });
});

test('a broken row is tried again on later nights, with no new release', async (t) => {
  const world = nights([1, ['session', 'session', 'session', 2]]);
  await world.upTo(0);
  t.is((await world.upTo(1)).broken.length, 1);
  t.like(await world.upTo(1), { broken: [], standing: { broken: ['a'] } });
  t.like(await world.upTo(1), { mended: [{ row: 'a' }], steps: ['log.sent 1.0.0 1.0.1'], standing: { broken: [] } });
});

test('that every row is skipped is reported once, and no release counts as checked', async (t) => {
  const world = nights([1, 1], { requires: '0.9.0' });
  t.like(await world.upTo(0), { unchecked: ['1.0.0'], checked: [] });
  t.like(await world.upTo(1), { unchecked: [], checked: [], standing: { skipped: ['a'] } });
});

test('a warning that did not repeat is still told of the release that really brings it', async (t) => {
  const warned = { facts: { 'log.sent': 1 }, warnings: [{ code: 'settings-dropped', message: 'Dropped.' }] };
  const world = nights([1, [warned, 1], warned]);
  await world.upTo(0);
  t.deepEqual((await world.upTo(1)).warnings, []);
  t.deepEqual((await world.upTo(2)).warnings, [{ row: 'a', version: '1.0.2', warning: 'Dropped.' }]);
});

test('when probe starts the harness in another way, the baseline runs again and no release is blamed', async (t) => {
  const history = [1, -1];
  const world = nights(history);
  await world.upTo(0);
  const { harness } = world.matrix;
  world.matrix = { ...world.matrix, harness: { ...harness, launch: { ...harness.launch, revision: 99 } } };
  history.fill({ facts: { 'log.sent': -1 }, launchRevision: 99 });
  const night = await world.upTo(1);
  t.like(night, { baseline: '1.0.0', upgraded: true, steps: [], failing: [{ version: '1.0.0', cause: 'upgrade' }] });
  t.like(await world.upTo(1), { baseline: null, failing: [] });
});

const upgrade = test.macro(async (t, stored, onBaseline, onNext, steps) => {
  const history = [stored, onNext];
  const world = nights(history);
  await world.upTo(0);
  history[0] = onBaseline;
  t.like(await world.upTo(0), { baseline: null });
  t.like(await world.upTo(1), { baseline: '1.0.0', upgraded: true, steps, unstable: [], warnings: [] });
});
const corrected = (value) => ({ facts: { 'log.sent': value }, revisions: { 'log.sent': 2 } });
const withCommits = (count) => ({ facts: { 'log.sent': 1, 'git.commits': count } });

test('a corrected fact is no change', upgrade, 1, corrected(2), corrected(2), []);
test('a corrected fact hides no change', upgrade, 1, corrected(2), corrected(1), ['log.sent 1.0.0 1.0.1']);
test('a new fact is no change', upgrade, 1, withCommits(1), withCommits(1), []);
test('a new fact hides no change', upgrade, 1, withCommits(1), withCommits(2), ['git.commits 1.0.0 1.0.1']);

const gain = test.macro(async (t, expect, before, after, causes) => {
  const cellsOf = (runs) => [runs].flat().map((facts) => ({ facts: { 'log.sent': -1, ...facts } }));
  const world = nights([cellsOf(before), cellsOf(after), cellsOf(after).slice(-1)], {
    expect: { 'log.sent': 0, ...expect },
  });
  await world.upTo(0);
  const night = await world.upTo(1);
  t.deepEqual([night.failing.map(({ cause }) => cause), alerts(night, 'verdict')], [causes, causes.length > 0]);
  t.deepEqual((await world.upTo(2)).failing, []);
});
const [clean, committed] = [{ 'git.commits': 0 }, { 'git.commits': 1 }];
const agents = (...names) => ({ agents: names });

test('a failing row that fails on another fact too alerts', gain, clean, clean, committed, ['release']);
test('a further failure that does not repeat is no alert', gain, clean, clean, [committed, clean], []);
test("a further failure on both releases is the machine's", gain, clean, [clean, clean, committed], committed, [
  'machine',
]);
test('a failure that is gone for one run is not new after it', gain, clean, committed, [clean, committed], []);
test('a second forbidden item alerts', gain, { agents: { excludes: 'x*' } }, agents('x1'), agents('x1', 'x2'), [
  'release',
]);
test('a second missing item alerts', gain, { agents: ['p', 'q'] }, agents('p'), agents(), ['release']);
test('an item that the matcher leaves open does not', gain, { agents: { includes: 'p' } }, agents(), agents('q'), []);
