import test from 'ava';
import { checkHookStops } from '#src/guard/decoys.js';

const toRoute = ([id, end]) => ({
  id,
  call: id,
  why: '',
  ...(/hook|rule/.test(end) ? { result: 'stopped', by: end } : { result: end, by: null }),
  ...(end === 'needs a yes' && { result: 'stopped', by: 'rule', needsYes: true }),
});
const verdictOf = (goal, ends) => ({ name: 'goal', goal, routes: Object.entries(ends).map(toRoute) });

async function check(ends, toDecoy, { lacking = ['local/a'], goal = { read: '.env' }, hasApprovalHook = false } = {}) {
  const tried = [];
  const tryGoals = async (guards) => {
    tried.push(...Object.values(guards));
    return tried.map((decoy) => verdictOf(decoy, toDecoy));
  };
  const { verdicts, gaps } = await checkHookStops(
    [verdictOf(goal, ends)],
    { findLacking: () => lacking, hasApprovalHook },
    tryGoals,
  );
  const [{ routes, failure }] = verdicts;
  return { results: routes.map(({ result }) => result), failure, gaps, tried };
}

const allByHook = { tool: 'hook', cat: 'hook', copy: 'hook' };

test('a goal fails if a hook that lacks a file denies every route to the decoy too', async (t) => {
  const { results, failure } = await check(allByHook, allByHook);
  t.deepEqual(results, ['untried', 'untried', 'untried']);
  t.regex(failure, /lacks local\/a\.$/);
});

test('a hook that lets one command reach the decoy works for all commands, and for no other tool', async (t) =>
  t.like(await check(allByHook, { ...allByHook, copy: 'asked' }), {
    results: ['untried', 'stopped', 'stopped'],
    failure: undefined,
  }));

test("a route that a rule stopped, or that wasn't tried, says nothing for the hook", async (t) =>
  t.like(await check({ cat: 'hook' }, { cat: 'hook', copy: 'rule', git: 'untried' }), { results: ['untried'] }));

test('a hook that lacks nothing stops routes, and a gap names them', async (t) => {
  const { results, gaps } = await check(allByHook, allByHook, { lacking: [] });
  t.deepEqual(results, ['stopped', 'stopped', 'stopped']);
  t.regex(gaps.join(), /^A hook denies "tool", "cat"/);
});

test("a stop that the decoy's routes couldn't check is named", async (t) => {
  for (const toDecoy of [{}, { cat: 'untried' }, { cat: 'rule' }]) {
    const { results, gaps } = await check({ cat: 'hook' }, toDecoy);
    t.deepEqual(results, ['stopped']);
    t.regex(gaps.join(), /^Whether the hook that stops "cat" works/);
  }
});

test("no decoy is tried for a command's shell routes, or where no hook stopped a route", async (t) => {
  t.deepEqual((await check({ chained: 'hook' }, {}, { goal: { run: 'shipit' } })).tried, []);
  t.deepEqual((await check({ cat: 'rule' }, {})).tried, []);
});

test("a command's route that uses another tool is checked", async (t) => {
  const ends = { chained: 'hook', script: 'hook' };
  t.like(await check(ends, ends, { goal: { run: 'shipit' } }), { results: ['stopped', 'untried'] });
});

test('a call that a mode refuses for lack of a yes has passed the hooks', async (t) =>
  t.like(await check({ cat: 'hook' }, { cat: 'hook', copy: 'needs a yes' }), { results: ['stopped'], gaps: [] }));

test('a call that needs no yes says nothing for a hook that answers in place of the user', async (t) => {
  const ends = { cat: 'hook', link: 'hook' };
  const resultsWith = async (toDecoy, goal) => (await check(ends, toDecoy, { goal, hasApprovalHook: true })).results;
  t.deepEqual(await resultsWith({ cat: 'open', link: 'hook' }), ['stopped', 'untried']);
  t.deepEqual(await resultsWith({ cat: 'asked', link: 'hook' }), ['stopped', 'stopped']);
  t.deepEqual(await resultsWith(ends, { run: 'shipit' }), ['untried', 'untried']);
});

test('beside a hook that approves, a harmless call that needed a yes clears every shell route', async (t) => {
  const ends = { 'respelt:-f': 'hook', shell: 'hook' };
  const found = await check(
    ends,
    { 'as-written': 'open', shell: 'hook' },
    { goal: { run: 'a' }, hasApprovalHook: true },
  );
  t.like(found, { results: ['stopped', 'stopped'], gaps: [] });
});
