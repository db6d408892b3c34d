import test from 'ava';
import { project } from '../../helpers/cli.js';
import { filesIn, read, repo, writeFiles } from '../../helpers/files.js';

const matrix = (harness, row = {}) => ({ 'matrix.yaml': { name: 'm', harness, rows: { a: row } } });
const night = (version) => ['nightly', '--up-to', version];

test.serial('a matrix that changes harness gets a baseline on the new one, and keeps that of the old', async (t) => {
  const { json, folder } = project(t, matrix('claude-code'));
  await json(night('2.1.303'));
  writeFiles(folder, matrix('pi'));
  t.like(await json(night('0.74.2')), { harness: 'pi', baseline: '0.74.2', position: '0.74.2', stopped: null });
  t.like(await json(night('0.74.2')), { baseline: null, position: '0.74.2' });
  t.like(await json(['report']), { complete: true, cells: [{ harness: 'pi', version: '0.74.2' }] });
  writeFiles(folder, matrix('claude-code'));
  t.like(await json(night('2.1.303')), { harness: 'claude-code', baseline: null, position: '2.1.303' });
});

test.serial("a state that was left at another harness's version goes on from its baseline", async (t) => {
  const { json, folder } = project(t, matrix('pi'));
  // Only schema 1 could leave such a state: pi's rows and baseline, at Claude Code's position.
  const state = JSON.parse(read(repo, 'test/fixtures/stored/schema-1/results/stored/nightly-scripted/state.json'));
  const [first] = state.rows;
  const cell = { ...first.cell, row: 'a', version: '0.74.2', command: ['pi'] };
  const left = { ...state, matrixFile: '../matrix.yaml', baseline: '0.74.2', rows: [{ ...first, cell }] };
  t.is(left.position, '2.1.303');
  writeFiles(folder, { 'results/m/nightly-scripted/state.json': left });
  t.like(await json(night('0.74.2')), { position: '0.74.2' });
});

test.serial('an extract from the log is null on pi, which has none', async (t) => {
  const extract = { logged: { from: 'log', match: '.+' }, printed: { from: 'stderr', match: 'no such line' } };
  const [{ facts, absent }] = (await project(t, matrix('pi', { extract })).json(['run', '--on', '0.74.2'])).cells;
  t.deepEqual([facts['extract.logged'], absent['extract.logged']], [null, 'unsupported']);
  t.deepEqual(facts['extract.printed'], []);
});

test.serial("a verdict doesn't change because an older probe stored [] for a source that pi lacks", async (t) => {
  const row = { extract: { logged: { from: 'log', match: '.+' } }, expect: { 'extract.logged': [] } };
  const { json, folder } = project(t, matrix('pi', row));
  // An older probe left no recording from which the fact could be derived again.
  await json(['run', '--on', '0.74.2'], 1, { PROBE_EVIDENCE_MAX: '0' });
  const file = filesIn(folder).find((name) => /0\.74\.2\/a-\w+\.json$/.test(name));
  const cell = JSON.parse(read(folder, file));
  const older = { ...cell, facts: { ...cell.facts, 'extract.logged': [] }, unsupported: [] };
  writeFiles(folder, { [file]: older, [file.replace('0.74.2', '0.87.1')]: { ...cell, version: '0.87.1' } });
  t.like(await json(['report']), { cells: [{ status: 'ok' }, { status: 'failed' }] });
  t.deepEqual((await json(['diff', 'matrix.yaml', '0.74.2', '0.87.1'])).changes, []);
});
