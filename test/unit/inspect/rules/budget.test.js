import test from 'ava';
import { compareInspections } from '#src/inspect/compare.js';
import { budgetRule } from '#src/inspect/rules/budget.js';
import { item, result } from '../../../helpers/inspect/inspection-results.js';

const memory = (file, bytes) => item(file, { kind: 'instructions', file, bytes });
const check = (maxTokens, more) => budgetRule.check(result(more), maxTokens);

test("the budget holds the folder's and the home's items, and no others", (t) => {
  const others = [item('Bash', { kind: 'tool', file: null, bytes: 9000 }), memory('/policy/a.md', 9000)];
  const items = [memory('a.md', 400), memory('~/b.md', 800), ...others];
  t.deepEqual(check(300, { items }), { findings: [], notChecked: [] });
  t.like(check(299, { items }).findings, [{ code: 'context-over-budget', file: '~/b.md', amount: 300 }]);
});

test('what hooks print counts', (t) => {
  const items = [item('SessionStart', { kind: 'hook', file: 's.json', state: 'on demand', bytes: 0 })];
  t.like(check(10, { items, context: { hooks: 400 } }).findings, [{ file: 's.json', amount: 100 }]);
});

test('many small descriptions are cut before one larger file', (t) => {
  const skills = Array.from({ length: 10 }, (_, n) => item(`s${n}`, { bytes: 200 }));
  const [{ file, fix }] = check(100, { items: [memory('a.md', 1000), ...skills] }).findings;
  t.is(file, 's0.md');
  t.regex(fix, /^Cut about 650 tokens\. Skills and commands: about 500\..*shorten any description/);
});

test('what was not measured is said, under the budget and over it', (t) => {
  const items = [memory('a.md', 400), item('db', { kind: 'server', state: 'not checked', bytes: 0 })];
  const found = { items, gaps: { notRun: { 'MCP server': 1, hook: 2 }, others: 0 } };
  t.regex(check(500, found).notChecked[0], /what 1 MCP server and 2 hooks may add/);
  t.regex(check(50, found).findings[0].message, /What 1 MCP server and 2 hooks may add is not counted/);
});

test('where both sides are over, only a branch that costs more has a new finding', (t) => {
  const side = (...items) => result({ items, findings: check(100, { items }).findings });
  const since = (...items) => {
    const { newFindings, goneFindings } = compareInspections(side(memory('a.md', 800)), side(...items));
    return [newFindings.length, goneFindings.length];
  };
  t.deepEqual(since(memory('a.md', 800)), [0, 0]);
  t.deepEqual(since(memory('a.md', 200), memory('b.md', 500)), [0, 0]);
  t.deepEqual(since(memory('a.md', 900)), [1, 0]);
  t.deepEqual(since(memory('a.md', 400)), [0, 1]);
});
