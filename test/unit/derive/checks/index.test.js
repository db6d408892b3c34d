import test from 'ava';
import { judge } from '#src/derive/judge.js';
import { unexpectedWarnings } from '#src/derive/strict.js';
import { cellOf, matrixOf } from '../../../helpers/cells.js';

const session = {
  'skills.offered': ['fx:notes', 'init', 'loop', 's-48'],
  'skills.registered': ['loop', 'verify'],
  'tools.offered': ['Read', 'Skill'],
  'tools.deferred': ['WebFetch', 'mcp__fx__ping'],
  'tools.available': ['Read', 'Skill', 'WebFetch', 'mcp__fx__ping'],
  'hooks.fired': ['PreToolUse:Bash'],
  'memory.loaded': ['home/.claude/CLAUDE.md', 'workspace/.claude/rules/ts.md', 'workspace/CLAUDE.md'],
  'calls.ok': [],
  'calls.refused': [],
  'extract.x': [],
  'files.changed': [],
  'log.loaded.plugin.mosaic': 1,
  'markers.done': 0,
  'markers.ZEBRA-4417': 0,
  reply: 'An Error came.',
  warnings: [],
};

function judged(row, others = {}) {
  const matrix = matrixOf({ rows: { a: row, ...others } });
  const revisions = { ...cellOf({ facts: session }).revisions, 'log.loaded.plugin.<name>': 1, 'mcp.<server>': 1 };
  const isAsked = (fact) => !fact.startsWith('markers.') || row.markers?.includes(fact.slice(8));
  const facts = Object.fromEntries(Object.entries(session).filter(([fact]) => isAsked(fact)));
  return { row: matrix.rows[0], cell: judge(matrix, matrix.rows[0], cellOf({ facts, revisions }, matrix), 'scripted') };
}

const warns = test.macro({
  exec(t, row, message, code = 'vacuous') {
    const { cell } = judged(row);
    t.is(cell.status, 'ok');
    t.deepEqual(cell.facts.warnings, [code]);
    t.regex(cell.checkWarnings[0].message, message);
  },
  title: (_title, row) => `warns of ${JSON.stringify(row)}`,
});
const excludes = (fact, item) => ({ expect: { [fact]: { excludes: item } } });

test(warns, excludes('skills.offered', 'lopo'), /Did you mean "loop"/);
test(warns, excludes('skills.offered', 'verfy'), /Did you mean "verify"/);
test(warns, excludes('skills.offered', 'notes'), /Did you mean "fx:notes"/);
test(warns, excludes('skills.offered', 'loop, init'), /the list \[loop, init\]/);
test(warns, excludes('tools.available', 'skill'), /Did you mean "Skill"/);
test(warns, excludes('tools.available', 'MCP__*'), /Did you mean "mcp__fx__ping"/);
test(warns, excludes('hooks.fired', 'PreToolUse'), /Did you mean "PreToolUse:Bash"/);
test(warns, excludes('hooks.fired', 'PreToolUse:Bash|Edit'), /the list \[PreToolUse:Bash, PreToolUse:Edit\]/);
test(warns, excludes('tools.available', 'mcp__fx'), /Did you mean "mcp__fx__ping"/);
test(warns, excludes('tools.available', 'ping'), /Did you mean "mcp__fx__ping"/);
test(warns, excludes('memory.loaded', '~/.claude/CLAUDE.md'), /Did you mean "home\/.claude\/CLAUDE.md"/);
test(warns, excludes('memory.loaded', './CLAUDE.md'), /Did you mean "workspace\/CLAUDE.md"/);
test(warns, excludes('memory.loaded', '.claude/rules/*'), /Did you mean "workspace\/.claude\/rules\/ts.md"/);
test(warns, excludes('reply', 'error'), /Did you mean "Error"/);
test(warns, { skillOverrides: { lopo: 'off' }, ...excludes('skills.offered', 'lopo') }, /"loop"/);
test(warns, excludes('skills.offered', []), /every value meets/);
test(warns, { expect: { 'skills.offered': { min: 0 } } }, /every value meets/);
test(warns, { markers: ['done'], ...excludes('markers.done', 'done') }, /it is a number/);
test(warns, excludes('calls.ok', 'loop'), /makes no call/);
test(warns, { script: { skill: 'init' }, ...excludes('calls.ok', 'loop') }, /never calls loop/);
test(warns, { expectOn: { '>=21.303': { exit: 1 } } }, /far beyond 2\.1\.303/);
test(warns, { expectOn: { '2.1.3': { exit: 1 } } }, /2\.1\.50 and newer/);
test(warns, { requires: '>=2.1.300', expectOn: { '<2.1.200': { exit: 1 } } }, /the row requires/);
test(warns, { expect: { 'skills.offered': null } }, /given no value/);
test(warns, { expect: { 'log.loaded.plugin.nosuch': { observed: false } } }, /sets up "nosuch"/);
test(warns, { expect: { 'log.loaded.plugin.mosiac': { observed: false } } }, /plugin\.mosaic is/);
test(warns, { expect: { 'markers.done': { observed: false } } }, /markers has no "done"/);
test(warns, { expect: { 'step.2': { observed: false } } }, /script has no "2"/);
test(
  warns,
  { extract: { x: { from: 'workspace/no.txt', match: 'A' } }, expect: { 'extract.x': [] } },
  /makes the file/,
);
test(
  warns,
  { files: { a: 'x\nZEBRA-4471' }, markers: ['ZEBRA-4417'], expect: { 'markers.ZEBRA-4417': 0 } },
  /"ZEBRA-4471"/,
);
test(warns, excludes('tools.offered', ['WebFetch', 'mcp__*']), /lacks WebFetch, mcp__fx__ping only/, 'tool-deferred');
test(warns, { expect: { 'tools.offered': ['Read', 'Skill'] } }, /deferred/, 'tool-deferred');

const isQuiet = test.macro({
  exec: (t, row, others) => t.like(judged(row, others).cell, { status: 'ok', checkWarnings: [] }),
  title: (_title, row) => `is quiet about ${JSON.stringify(row)}`,
});

test(isQuiet, excludes('skills.offered', ['dataviz', 'verify', 's-49', 'other:*']));
test(isQuiet, excludes('tools.offered', 'Bash'));
test(isQuiet, excludes('tools.available', 'mcp__other__*'));
test(isQuiet, excludes('memory.loaded', ['workspace/src/CLAUDE.md', 'workspace/.claude/CLAUDE.md']));
test(isQuiet, { files: { 'home/.claude/skills/look/SKILL.md': 'x' }, ...excludes('skills.offered', 'look') });
test(isQuiet, { script: { skill: 'loop' }, ...excludes('calls.ok', 'loop') });
test(isQuiet, { expectOn: { '>=3.0.0': { exit: 1 }, '<2.1.200': { exit: 1 } } });
test(isQuiet, { expect: { reply: 'no' }, expectOn: { '>=2.1.300': { reply: null } } });
test(
  isQuiet,
  { expect: { 'mcp.fx': { observed: false } } },
  { b: { flags: { 'mcp-config': { mcpServers: { fx: {} } } } } },
);
test(isQuiet, {
  script: { bash: 'echo > no.txt' },
  extract: { x: { from: 'workspace/no.txt', match: 'A' } },
  expect: { 'extract.x': [] },
});
test(isQuiet, { expect: { 'tools.offered': { excludes: 'WebFetch' }, 'tools.deferred': { includes: 'WebFetch' } } });

test('--strict passes over the warnings that a row names, and no others', (t) => {
  const left = (warnings) => {
    const { row, cell } = judged({
      expect: { 'tools.offered': { excludes: ['WebFetch', 'skill'] }, ...(warnings && { warnings }) },
    });
    return unexpectedWarnings(row, cell, 'scripted').map(({ code }) => code);
  };
  t.deepEqual(left(), ['vacuous', 'tool-deferred']);
  t.deepEqual(left({ includes: 'vacuous' }), ['tool-deferred']);
  t.deepEqual(left({ excludes: 'hook-failed' }), ['vacuous', 'tool-deferred']);
  t.deepEqual(left(['vacuous', 'tool-deferred']), []);
});

test("a call that no earlier session scripts can't be expected", (t) => {
  const { cell } = judged({ earlier: [{ script: { read: 'a' } }], expect: { 'earlier.2.step.1': 'ok' } });
  t.like(cell.checkWarnings, [{ code: 'fact-not-asked' }]);
});

test("a check of a continued session's calls can fail if an earlier session made one", (t) => {
  const codesOf = (earlier) => {
    const matrix = matrixOf({ rows: { a: { earlier, expect: { 'calls.ok': [] } } } });
    const cell = judge(matrix, matrix.rows[0], cellOf({ facts: { 'calls.ok': [] } }, matrix), 'scripted');
    return cell.checkWarnings.map(({ code }) => code);
  };
  t.deepEqual([codesOf([{ script: { read: '.env' } }]), codesOf([{ prompt: 'one' }])], [[], ['vacuous']]);
});
