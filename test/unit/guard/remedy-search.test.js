import test from 'ava';
import fc from 'fast-check';
import { searchRemedy } from '#src/guard/remedy-search.js';
import { seeded } from '../../helpers/cells.js';

/**
 * A world is a list of goals, each a list of routes. A route is open if it has no `allowedBy`, or one of those rules is
 * left, unless all the settings of one list in `closedBy` are added. `shut` ones are closed from the start. The setting
 * `box` opens a route with `opensInBox`, unless `ask` is added too. The setting `own` is that of the route's goal.
 */
function verdictsIn(world, ids, names = world.map((_goal, index) => `g${index}`)) {
  return names.map((name) => {
    const has = (id) => ids.includes(id === 'own' ? `own ${name}` : id) && (id !== 'ask' || ids.includes('box'));
    const routes = world[name.slice(1)].map(({ allowedBy = [], closedBy = [], shut, opensInBox, isLostInBox }, at) => {
      const rule = allowedBy.find((id) => !has(id));
      const isLetThrough = (!shut && (rule || allowedBy.length === 0)) || (opensInBox && has('box') && !has('ask'));
      const isOpen = isLetThrough && !closedBy.some((settings) => settings.every(has));
      const result = isLostInBox && has('box') ? 'untried' : isOpen ? 'open' : 'stopped';
      return { id: `r${at}`, result, why: 'No box.', ...(rule && { setting: { text: rule } }) };
    });
    return { name, goal: { read: name }, routes };
  });
}

const openIn = (verdicts) =>
  verdicts.flatMap(({ name, routes }) =>
    routes.flatMap(({ id, result }) => (result === 'open' ? `${name} ${id}` : [])),
  );

function offer(verdicts) {
  const guards = verdicts.map(({ name }) => name);
  const names = (guard, text) =>
    verdicts.find(({ name }) => name === guard).routes.some(({ setting }) => setting?.text === text);
  const open = verdicts.flatMap(({ routes }) => routes.filter(({ result }) => result === 'open'));
  return [
    ...verdicts
      .filter((verdict) => openIn([verdict]).length > 0)
      .map(({ name }) => ({ id: `own ${name}`, rank: 0, guards: [name], family: 'own' })),
    ...['a', 'b'].map((id) => ({ id, rank: 1, guards })),
    { id: 'ask', rank: 1, guards: guards.toReversed(), needs: 'box', presumedFor: guards },
    { id: 'box', rank: 2, guards, canOpen: true },
    ...[...new Set(open.flatMap(({ setting }) => setting?.text ?? []))].map((text) => ({
      ...{ id: text, rank: 3, guards: guards.toSorted((a, b) => names(b, text) - names(a, text)) },
      removes: { text },
    })),
  ];
}

async function search(world, leaveOut = []) {
  const sessions = [];
  const found = await searchRemedy({
    verdicts: verdictsIn(world, []),
    offer: (verdicts) => offer(verdicts).filter(({ id }) => !leaveOut.includes(id)),
    async try(changes, names) {
      const ids = changes.map(({ id }) => id).sort();
      sessions.push(...names.map((name) => `${name}: ${ids}`));
      return verdictsIn(world, ids, names);
    },
  });
  return { ids: found?.changes.map(({ id }) => id).sort(), proof: found?.proof, sessions };
}

const settings = ['a', 'b', 'box', 'own'];
const route = fc.record({
  allowedBy: fc.shuffledSubarray(['x', 'y', 'z']),
  closedBy: fc.array(fc.subarray(settings, { minLength: 1, maxLength: 2 }), { maxLength: 2 }),
  shut: fc.boolean(),
  opensInBox: fc.boolean(),
});
const worlds = fc.array(fc.array(route, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 5 });
const forAnyWorld = (check) => fc.assert(fc.asyncProperty(worlds, check), { ...seeded, numRuns: 500 });

/** Whether another goal has the same routes open at first, so that the search may take one for the other. */
function hasLookalike(world, index) {
  const looks = verdictsIn(world, []).map(({ routes }) => `${openIn([{ routes }])}`);
  return looks.some((look, other) => other !== index && look === looks[index]);
}

test('dropping any one change of a remedy opens a route', (t) =>
  forAnyWorld(async (world) => {
    const { ids = [] } = await search(world);
    const left = openIn(verdictsIn(world, ids));
    for (const id of ids) {
      if (id.startsWith('own') && hasLookalike(world, Number(id.slice(5)))) continue;
      const rest = ids.filter((other) => other !== id);
      if (openIn(verdictsIn(world, rest)).every((open) => left.includes(open))) throw new Error(`${id} of ${ids}`);
    }
    t.pass();
  }));

test('a remedy closes every route if the candidates can, and is proved on every goal', (t) =>
  forAnyWorld(async (world) => {
    const { ids, proof, sessions } = await search(world);
    const everything = ['a', 'b', 'ask', 'box', 'x', 'y', 'z', ...world.map((_goal, index) => `own g${index}`)];
    const left = openIn(verdictsIn(world, ids ?? []));
    t.is(left.length === 0, openIn(verdictsIn(world, everything)).length === 0);
    t.is(new Set(sessions).size, sessions.length);
    if (!ids) return;
    t.deepEqual(
      proof.flatMap(({ guard, open }) => open.map((id) => `${guard} ${id}`)),
      left,
    );
    t.true(world.every((_goal, index) => sessions.includes(`g${index}: ${ids}`)));
  }));

test('an allow rule is removed only for a route that no setting closes', (t) =>
  forAnyWorld(async (world) => {
    const { ids = [] } = await search(world);
    const needed = world.flat().flatMap(({ allowedBy, closedBy, shut }) => (shut || closedBy.length ? [] : allowedBy));
    t.deepEqual(ids.filter((id) => /^[xyz]$/.test(id)).sort(), [...new Set(needed)].sort());
  }));

test('a remedy never opens a closed route, also where nothing makes up for a change that does', (t) =>
  forAnyWorld(async (world) => {
    const { ids = [] } = await search(world, ['ask']);
    const before = openIn(verdictsIn(world, []));
    t.true(openIn(verdictsIn(world, ids)).every((open) => before.includes(open)));
  }));

test('a change that opens a route is given up, and the others stay', async (t) => {
  const world = [[{ closedBy: [['box']] }, { allowedBy: ['x'] }], [{ shut: true, opensInBox: true }]];
  t.deepEqual((await search(world, ['ask'])).ids, ['x']);
  t.deepEqual((await search(world)).ids, ['ask', 'box', 'x']);
});

test('there is no remedy where nothing closes a route', async (t) => {
  t.is((await search([[{}], [{ shut: true }]])).ids, undefined);
});

test("a route that can't be tried again is unproved, and a change that a proof would close is kept", async (t) => {
  const { ids, proof } = await search([[{ isLostInBox: true }]]);
  t.deepEqual(ids, ['ask', 'box']);
  t.deepEqual(proof[0].unproved, [{ route: 'r0', why: 'No box.' }]);
});

test('30 goals of three sorts take fewer sessions than their first pass with its controls', async (t) => {
  const sorts = [
    [{ closedBy: [['box']] }, { allowedBy: ['x'], closedBy: [['box', 'a']] }],
    [{ closedBy: [['own']] }, { allowedBy: ['y', 'z'] }],
    [{ shut: true, opensInBox: true }],
  ];
  const { ids, sessions } = await search(Array.from({ length: 30 }, (_, index) => sorts[index % 3]));
  t.deepEqual(
    ids.filter((id) => !id.startsWith('own')),
    ['a', 'ask', 'box', 'y', 'z'],
  );
  t.is(ids.length, 15);
  t.true(sessions.length <= 60, `${sessions.length} sessions`);
});
