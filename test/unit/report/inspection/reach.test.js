import test from 'ava';
import stringWidth from 'string-width';
import { hookSightings } from '#src/harness/witness.js';
import { inspectionJson } from '#src/report/inspection/json.js';
import { finding, result, shown } from '../../../helpers/inspect/inspection-results.js';

const reach = (kind, name, file, state, location = file) => ({ kind, name, file, state, location });
const on = (title, own, more) => result({ harness: title, title, reach: own, ...more });
const statesOf = (...results) =>
  inspectionJson(results).comparison.rows.map(({ file, cells }) => [file, ...cells.map(({ state }) => state)]);

test('50 skills and 100 rules on four harnesses are a few rows at 80 columns', (t) => {
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const skills = many(50, (n) => reach('skill', `s${n}`, `.a/skills/s${n}/SKILL.md`, 'works'));
  const rules = many(100, (n) => reach('deny', `Read(./${n})`, '.a/settings.json', n === 70 ? 'fails' : 'works'));
  const file = '.github/instructions/a-long-name-for-frontend-components.instructions.md';
  const text = shown(
    on('First Agent', [...skills, ...rules]),
    on('Second', []),
    on('Third', []),
    on('Fourth Agent', [...skills, reach('instructions', file, file, 'on demand')]),
  );
  const lines = text.split('\n');
  t.true(lines.length < 40 && lines.every((line) => stringWidth(line) <= 80), text);
  t.regex(text, /50 skills in [^│]+│ ✓ +│ – +│ – +│ ✓/);
  t.regex(text, /99 deny rules in[^│]+│ ✓ +│ –/);
  t.regex(text, /1 deny rule in[^│]+│ ✗ .*Read\(\.\/70\)/s);
});

test('a linked file is one row, and a copy is a twin', (t) => {
  const link = (file) => reach('instructions', file, file, 'works', '/real');
  const copy = (file) => reach('skill', 's', file, 'works');
  t.deepEqual(statesOf(on('A', [link('A.md'), copy('a/s')]), on('B', [link('B.md'), copy('b/s')])), [
    ['A.md', 'works', 'works'],
    ['a/s', 'works', 'twin'],
    ['b/s', 'twin', 'works'],
  ]);
  t.true(shown(on('A', [link('A.md')]), on('B', [link('B.md')])).includes('A.md = B.md'));
});

test('hooks of one name get a tick only if each works', (t) => {
  const hook = (name, state) => reach('hook', name, 'h.json', state);
  const both = [hook('Stop', 'works'), hook('Stop', 'not checked')];
  t.deepEqual(statesOf(on('A', both), on('B', [hook('stop', 'works')]), on('C', [])), [
    ['h.json', 'not checked', 'works', 'not used'],
  ]);
});

test('a finding that harnesses share is counted and printed once', (t) => {
  const shared = (evidence) => ({ findings: [finding({ evidence })] });
  const text = shown(on('A', [], shared('Gone.')), on('B', [], shared('Lost.')), on('C', []));
  t.regex(text, /^1 finding on A and B\.$/m);
  t.is(text.split('It is lost.').length, 2);
  t.true(text.includes('Evidence: On A: Gone. On B: Lost.'));
});

test('the answer of one harness has no comparison', (t) => {
  t.false('comparison' in inspectionJson([result(), result({ version: '2.0.0' })]));
});

const hookState = test.macro((t, runs, findings, expected) => {
  const hook = { name: 'Stop', file: 'h.json', line: 3, command: 'a.sh', scripts: ['a.sh'], runs };
  t.is(hookSightings([hook], findings)[0].state, expected);
});

test('a hook that ran works', hookState, [true], [], 'works');
test('a hook that never ran is not checked', hookState, [], [], 'not checked');
test('a hook that broke once gets no tick', hookState, [true, false], [], 'not checked');
test(
  'a fault in its script fails a hook',
  hookState,
  [true],
  [finding({ code: 'hook-variable', file: 'a.sh' })],
  'fails',
);
