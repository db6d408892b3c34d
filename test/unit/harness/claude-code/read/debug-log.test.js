import test from 'ava';
import fc from 'fast-check';
import { facts } from '#src/harness/claude-code/read/facts.js';
import { seeded } from '../../../../helpers/cells.js';

// The lines are from real runs of 2.1.50, 2.1.105, 2.1.303 and 2.1.358.
const log = (...lines) => lines.map((line) => `2026-12-25T06:20:43.897Z [DEBUG] ${line}\n`).join('');
const loaded =
  'Loaded 1 unique skills (1 unconditional, 0 conditional, managed: 0, user: 1, project: 0, additional: 0, legacy commands: 0)';
const returning =
  'getSkills returning: 0 skill dir commands, 1 plugin skills, 39 bundled skills, 1 builtin plugin skills';
const sending = 'Sending 14 skills via attachment (initial)';
const request = '[API REQUEST] /v1/messages source=sdk';

/** The `log.` facts of a session with this log. */
function factsOf(text) {
  const session = { evidence: { log: text, ended: { stdout: '' }, version: '2.1.303' } };
  const entries = facts.definitions
    .filter(({ name }) => name.startsWith('log.'))
    .flatMap(({ name, derive, deriveMembers }) =>
      derive
        ? [[name, derive(session)]]
        : Object.entries(deriveMembers(session)).map(([member, value]) => [name.replace(/<\w+>$/, member), value]),
    );
  return Object.fromEntries(entries);
}

const reads = test.macro((t, lines, expected) => t.like(factsOf(log(...lines)), expected));

test('loaded skills', reads, [loaded], { 'log.loaded.user': 1, 'log.loaded.project': 0, 'log.loaded.managed': 0 });
test('bundled skills', reads, [returning], { 'log.bundled': 39, 'log.builtinPlugin': 1 });
test(
  '2.1.50 has no built-in plugins',
  reads,
  ['getSkills returning: 0 skill dir commands, 0 plugin skills, 3 bundled skills'],
  { 'log.bundled': 3, 'log.builtinPlugin': null },
);

test('the older Sending', reads, ['Sending 6 skills via attachment (initial, 6 total sent)'], { 'log.sent': 6 });
test(
  "a subagent's Sending is not the main thread's",
  reads,
  [sending, request, 'Sending 13 skills via attachment (initial)'],
  { 'log.sent': 14 },
);

test('nor is it when the main thread sent none', reads, [request, sending], { 'log.sent': null });
test('an empty log', reads, [], { 'log.sent': null, 'log.bundled': null, 'log.loaded.user': null });
test('a line that only quotes another', reads, [`Hook output: ${sending}`, `echo ${returning}`], {
  'log.sent': null,
  'log.bundled': null,
});

test('a reworded field', reads, [returning.replace('39 bundled', '39 of 50 bundled')], {
  'log.bundled': null,
  'log.builtinPlugin': 1,
});

const fromPlugin = [
  'Loaded 6 skills from plugin px default directory',
  'Loaded 1 skills from plugin px custom path: /p/more',
];
test("a plugin's places are summed, and a reload is not", reads, [...fromPlugin, ...fromPlugin], {
  'log.loaded.plugin.px': 7,
});

test('other lines change no fact', (t) => {
  const real = [loaded, returning, sending];
  const noise = fc.array(fc.string(), { maxLength: 4 });
  const expected = factsOf(log(...real));
  fc.assert(
    fc.property(noise, noise, (before, after) => t.deepEqual(factsOf(log(...before, ...real, ...after)), expected)),
    seeded,
  );
});

test('a reworded line gives the true number or none', (t) => {
  const lines = [loaded, returning, sending];
  const truth = factsOf(log(...lines));
  const reword = (line, at, word) => {
    const words = [...line.matchAll(/[a-z]+/gi)];
    const { 0: old, index } = words[at % words.length];
    return line.slice(0, index) + word + line.slice(index + old.length);
  };
  fc.assert(
    fc.property(fc.nat(), fc.stringMatching(/^[a-z ]{0,8}$/), (at, word) => {
      const found = factsOf(log(...lines.map((line) => reword(line, at, word))));
      t.true(Object.entries(found).every(([name, value]) => value === null || value === truth[name]));
    }),
    seeded,
  );
});
