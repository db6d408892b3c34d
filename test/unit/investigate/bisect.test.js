import test from 'ava';
import { bisect } from '#src/investigate/bisect.js';
import { cellOf, matrixOf } from '../../helpers/cells.js';

/**
 * `history` has each version's `log.sent`, or the fault of its error cell, or a list of those for one run after another.
 * `stored` has the values of stored cells. `log.bundled` changes with every version.
 */
async function bisectOver(row, history, fact, stored = []) {
  const matrix = matrixOf({ rows: { a: row } });
  const versions = history.map((_value, index) => `1.0.${index}`);
  const ran = [];
  const cellWith = (version, value) =>
    cellOf({
      version,
      ...(typeof value === 'string'
        ? { status: 'error', error: 'No.', fault: value }
        : { facts: { 'log.sent': value, 'log.bundled': versions.indexOf(version) } }),
    });
  const run = async ([{ target }]) => {
    const values = [history[versions.indexOf(target.version)]].flat();
    const value = values[ran.filter((version) => version === target.version).length] ?? values.at(-1);
    ran.push(target.version);
    return [cellWith(target.version, value)];
  };
  const find = ({ target }) => {
    const value = stored[versions.indexOf(target.version)];
    return value === undefined ? undefined : cellWith(target.version, value);
  };
  return { ...(await bisect({ matrix, rows: matrix.rows, versions, fact, run, stored: find })), ran };
}

test('without a fact it follows whether expect holds, and ignores expectOn', async (t) => {
  const row = { expect: { 'log.sent': { min: 5 } }, expectOn: { '<1.0.3': { 'log.sent': { max: 4 } } } };
  t.like(await bisectOver(row, [1, 2, 3, 5, 6]), { last: '1.0.2', first: '1.0.3', untestable: [] });
});

test('with no expect it follows the compared facts', async (t) => {
  t.like(await bisectOver({}, [1, 1, 1, 1]), { first: '1.0.1' });
});

test('untestable versions at the boundary give a range', async (t) => {
  t.like(await bisectOver({}, [1, 1, 'install', 'session', 2, 2], 'log.sent'), {
    last: '1.0.1',
    first: '1.0.4',
    untestable: ['1.0.2', '1.0.3'],
  });
});

test('equal ends give no answer, after trying only those', async (t) => {
  t.like(await bisectOver({}, [1, 2, 1], 'log.sent'), {
    first: null,
    tried: ['1.0.0', '1.0.2'],
    unobserved: undefined,
  });
  t.like(await bisectOver({}, [1, 2, 1], 'markers.none'), { first: null, unobserved: true });
});

test("an end that can't run, or a registry that is down, stops the search", async (t) => {
  await t.throwsAsync(bisectOver({}, [1, 1, 'session'], 'log.sent'), { message: /Both ends must run/ });
  await t.throwsAsync(bisectOver({}, [1, 'environment', 2], 'log.sent'), { message: /stopped at 1\.0\.1/ });
});

test('the last pair runs again, unless stored cells answer the whole question', async (t) => {
  const found = { last: '1.0.1', first: '1.0.2', unstable: [] };
  t.like(await bisectOver({}, [1, 1, 2], 'log.sent', [1, 1]), { ...found, ran: ['1.0.2', '1.0.2', '1.0.1'] });
  const { ran, ...answer } = await bisectOver({}, [1, 1, 2], 'log.sent', [1, 1, 2]);
  t.like(answer, found);
  t.deepEqual(ran, []);
});

test('a value that does not repeat names no release, whatever else that release changes', async (t) => {
  const unstable = [{ row: 'a', fact: 'log.sent', version: '1.0.2' }];
  const expected = { first: null, last: null, unconfirmed: true, unstable };
  t.like(await bisectOver({}, [1, 1, [2, 1]], 'log.sent'), expected);
  t.like(await bisectOver({}, [1, [1, 2], 2], 'log.sent'), expected);
  t.like(await bisectOver({ expect: { 'log.sent': 1 } }, [1, 1, [2, 1]]), expected);
});

test('stored cells from another state of the machine name no release, and hide none', async (t) => {
  t.like(await bisectOver({}, [2, 2, 2, 2], 'log.sent', [1, 1]), { first: null, unconfirmed: undefined });
  t.like(await bisectOver({}, [2, 2, 2, 2, 3], 'log.sent', [1, 1]), { last: '1.0.3', first: '1.0.4' });
});

test('a second run that fails confirms nothing', async (t) => {
  await t.throwsAsync(bisectOver({}, ['session', 2], 'log.sent', [1]), { message: /did not run again on 1\.0\.0/ });
});
