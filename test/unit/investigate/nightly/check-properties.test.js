import test from 'ava';
import fc from 'fast-check';
import { judge } from '#src/derive/judge.js';
import { alerts } from '#src/investigate/nightly/alert.js';
import { noFindings } from '#src/investigate/nightly/night.js';
import { StateFile } from '#src/store/nightly-state.js';
import { ResultStore } from '#src/store/result-store.js';
import { RunError } from '#src/support/errors.js';
import { cellOf, matrixOf, seeded, slowDraws } from '../../../helpers/cells.js';
import { folderWith } from '../../../helpers/files.js';
import { nightOf } from '../../../helpers/nights.js';

// Each row's true `log.sent` is the number of releases so far that changed it, plus 1,000 for each edit. So a report
// is true if its values are those of its two releases, and it covers exactly the changes between them.
// A release may also give a row an agent that it must not have, a tool, or one of the user's plugins less.

const ids = ['a', 'b'];
const some = fc.oneof({ arbitrary: fc.constant([]), weight: 3 }, fc.subarray(ids));
const release = fc.record({
  'log.sent': fc.subarray(ids),
  agents: some,
  'tools.offered': some,
  'plugins.loaded': some,
});
const alertsOn = {
  verdict: ['agents'],
  given: ['agents', 'tools.offered', 'plugins.loaded'],
  any: ['agents', 'tools.offered', 'plugins.loaded', 'log.sent'],
};
const nightPlan = fc.record({
  releases: fc.array(release, { maxLength: 3 }),
  edited: fc.oneof({ arbitrary: fc.constant([]), weight: 2 }, fc.subarray(ids)),
  fault: fc.constantFrom('none', 'flake', 'crash', 'broken', 'environment', 'install', 'kill', 'kill-at-save'),
  at: fc.nat(5),
  row: fc.constantFrom(...ids),
  isRead: fc.boolean(),
});
const calm = { releases: [], edited: [], fault: 'none', isRead: true };
const indexOf = (version) => Number(version.split('.')[2]);
const matrices = new Map();

function matrixFor(edits, failing) {
  const rowOf = (id) => ({
    env: { EDIT: edits[id] },
    expect: { exit: failing.includes(id) ? 1 : 0, agents: { excludes: '*' } },
  });
  const source = JSON.stringify({ rows: Object.fromEntries(ids.map((id) => [id, rowOf(id)])) });
  if (!matrices.has(source)) matrices.set(source, matrixOf(source));
  return matrices.get(source);
}

class World {
  changed = [{}];
  edits = { a: 0, b: 0 };
  nights = [];
  flakes = 0;

  constructor(results, failing) {
    this.failing = failing;
    this.store = new ResultStore(results, { name: 'm', mode: 'scripted', kind: 'nightly' });
  }

  truth(id, index, fact = 'log.sent') {
    return this.changed.slice(0, index + 1).filter((one) => one[fact]?.includes(id)).length;
  }

  async night(plan) {
    this.changed.push(...plan.releases);
    for (const id of plan.edited) this.edits[id]++;
    const matrix = matrixFor(this.edits, this.failing);
    const file = new StateFile(this.store, matrix);
    const counts = { runs: 0, saves: 0 };
    const run = async (rows, version) => {
      const turn = counts.runs++;
      if (plan.fault === 'kill' && turn === plan.at) throw new RunError('Killed.');
      return rows.map((row) =>
        judge(
          matrix,
          row,
          cellOf({ row: row.id, version, ...this.outcome(plan, turn, row.id, version) }, matrix),
          'scripted',
        ),
      );
    };
    let saved = file.state;
    const save = async (state) => {
      if (plan.fault === 'kill-at-save' && counts.saves++ === plan.at) throw new RunError('Killed.');
      await file.write(state);
      saved = structuredClone(state);
    };
    const releases = this.changed.map((_rows, index) => `1.0.${index}`);
    const job = {
      matrix,
      mode: 'scripted',
      releases,
      state: file.state,
      run,
      rerun: run,
      recall: () => undefined,
      save,
    };
    const night = await nightOf(job).catch((error) => {
      if (!(error instanceof RunError)) throw error;
    });
    if (!night || !plan.isRead) return;
    this.nights.push(night);
    await file.write({ ...saved, unreported: noFindings() });
  }

  outcome({ fault, at, row }, turn, id, version) {
    const isNow = turn === at;
    if (isNow && (fault === 'environment' || fault === 'install')) return { error: 'No.', fault };
    if (
      id === row &&
      ((isNow && fault === 'crash') ||
        (turn >= at && fault === 'broken' && indexOf(version) === this.changed.length - 1))
    )
      return { error: 'No.', fault: 'session' };
    const value = this.truth(id, indexOf(version)) + 1000 * this.edits[id];
    const names = (fact) => Array.from({ length: this.truth(id, indexOf(version), fact) }, (_, index) => `n${index}`);
    const facts = {
      exit: 0,
      'log.sent': id === row && isNow && fault === 'flake' ? -1 - this.flakes++ : value,
      agents: names('agents'),
      'tools.offered': names('tools.offered'),
      'plugins.loaded': Array.from({ length: 30 - names('plugins.loaded').length }, (_, index) => `p${index}`),
    };
    return { facts };
  }
}

test('through releases, edits, faults and kills, every true change is reported exactly once, and no other', async (t) => {
  const property = fc.asyncProperty(fc.array(nightPlan, { maxLength: 7 }), fc.subarray(ids), async (plans, failing) => {
    const world = new World(folderWith(t), failing);
    for (const plan of [calm, ...plans, calm]) await world.night(plan);
    const reports = world.nights.flatMap(({ changes }) => changes);
    for (const id of ids) {
      const covered = reports
        .filter(({ row, fact }) => row === id && fact === 'log.sent')
        .flatMap(({ fact, from, to, before, after }) => {
          t.deepEqual(
            [fact, before % 1000, after - before],
            ['log.sent', world.truth(id, indexOf(from)), world.truth(id, indexOf(to)) - world.truth(id, indexOf(from))],
          );
          return Array.from({ length: after - before }, (_, offset) => (before % 1000) + offset + 1);
        });
      const total = world.truth(id, world.changed.length - 1);
      t.deepEqual(
        covered,
        Array.from({ length: total }, (_, index) => index + 1),
      );
      t.true(reports.every(({ before, after }) => before !== after));
    }
  });
  await fc.assert(property, { ...seeded, numRuns: slowDraws(400) });
});

test('each --alert exits 1 on just the nights that bring its kind of change, whether or not a row fails already', async (t) => {
  const drawn = [fc.array(nightPlan, { maxLength: 6 }), fc.subarray(ids), fc.constantFrom(...Object.keys(alertsOn))];
  const property = fc.asyncProperty(...drawn, async (plans, failing, alert) => {
    const world = new World(folderWith(t), failing);
    await world.night(calm);
    t.is(alerts(world.nights[0], alert), failing.length > 0);
    for (const { releases, edited, at, row } of plans) {
      await world.night({ ...calm, releases, edited, at, row, fault: 'crash' });
      const isDue = releases.some((one) => alertsOn[alert].some((fact) => one[fact].length > 0));
      t.is(alerts(world.nights.at(-1), alert), isDue);
    }
  });
  await fc.assert(property, { ...seeded, numRuns: slowDraws(200) });
});
