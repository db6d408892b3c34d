import test from 'ava';
import { rowsAboutSkills } from '#src/report/results/question.js';
import { matrixOf } from '../../../helpers/cells.js';
import { everyFormat, gridOf, markdown } from '../grids.js';

const shows = test.macro((t, rows, expected, top = {}) => {
  const ids = rowsAboutSkills(matrixOf({ ...top, rows }), 'scripted').map(({ id }) => id);
  t.deepEqual(ids, expected);
});

const denies = { settings: { permissions: { deny: ['Read(./.env)'] } } };
const reads = { ...denies, script: { read: '.env' } };
const counts = { expect: { 'skills.offered': { count: 1 } } };
const brings = { files: { 'workspace/.claude/skills/x/SKILL.md': 'x' } };

test('a row of permissions that expects nothing shows no skills', shows, { a: denies, b: reads }, []);
test('a row that sets nothing shows no skills', shows, { a: {} }, []);
test('a row that expects a skill fact shows them', shows, { a: counts }, ['a']);
test('a row with a sweep shows them', shows, { a: { sweep: true } }, ['a']);
test('a watch of skills shows them in every row', shows, { a: reads }, ['a'], { watch: ['skills.*'] });
test('a control is shown beside a row about skills, and permissions are not', shows, { a: counts, b: {}, c: reads }, [
  'a',
  'b',
]);
test('where nothing is expected, a row that brings a skill shows them', shows, { a: brings, b: reads }, ['a']);
test('where nothing is expected, a row that calls a skill shows them', shows, { a: { script: { skill: 'x' } } }, ['a']);
test(
  'a row that only calls skills shows them',
  shows,
  { a: { script: { skill: 'x', expect: 'ok' } }, b: { ...reads, ...brings } },
  ['a'],
);
test(
  'a row that brings a skill and expects something else shows none',
  shows,
  { a: { ...brings, expect: { exit: 0 } } },
  [],
);

const facts = { 'skills.offered': ['loop'], 'skills.registered': ['doctor', 'loop'], 'step.1': 'denied-by-rule' };

test('no format speaks of skills in a matrix about permissions', (t) => {
  for (const text of everyFormat(gridOf({ rows: { a: reads } }, [{ facts }])))
    t.notRegex(text, /Skills offered|Loaded but not offered|1 skill/);
});

test('in a mixed matrix, only the row about skills lists them', (t) => {
  const text = markdown(gridOf({ rows: { a: counts, b: reads } }, [{ facts }, { row: 'b', facts }]));
  t.regex(text, /^\| a \| none \| 1: loop \|/m);
  t.regex(text, /^\| b \| [^|]+ \| {2}\|/m);
  t.regex(text, /Loaded but not offered\n\n- row a: doctor\n/);
});
