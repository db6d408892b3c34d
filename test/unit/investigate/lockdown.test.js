import test from 'ava';
import { lockDown } from '#src/investigate/lockdown.js';
import { cellOf, matrixOf } from '../../helpers/cells.js';

const bundled = ['one', 'two'];
const skills = [...bundled, 'mine', 'px:a', 'px:b'];

/** The switch turns off the bundled skills, an override any but a plugin's, and a plugin goes only as a whole. */
function session({ settings, script }) {
  const isOff = (skill) =>
    skill.startsWith('px:')
      ? settings.enabledPlugins?.['px@inline'] === false
      : settings.skillOverrides?.[skill] === 'off' || (settings.disableBundledSkills && bundled.includes(skill));
  const on = skills.filter((skill) => !isOff(skill));
  const ran = script
    .flat()
    .map(({ skill }) => skill)
    .filter((skill) => on.includes(skill));
  return {
    pluginIds: { px: 'px@inline' },
    facts: { 'skills.offered': on, 'skills.callable': on, 'skills.denied': [], 'calls.ok': ran },
  };
}

function lock(allow, fields = {}) {
  const { harness, rows } = matrixOf('rows: {a: }');
  const run = async (requests) => requests.map(({ row }) => cellOf({ ...session(row), ...fields }));
  return lockDown({ row: rows[0], allow, target: { version: '2.1.303' }, locks: harness.skillTool.locks, run });
}

const noPlugin = { enabledPlugins: { 'px@inline': false } };

test('one switch is preferred to a setting for each skill', async (t) => {
  const found = await lock(['mine']);
  t.like(found, { verified: true, offered: ['mine'], callable: ['mine'] });
  t.deepEqual(found.settings, { disableBundledSkills: true, ...noPlugin });
});

test('a switch that would take an allowed skill is not used', async (t) => {
  t.deepEqual((await lock(['one'])).settings, { skillOverrides: { two: 'off', mine: 'off' }, ...noPlugin });
});

test('a skill that no setting removes is named, with a deny rule and without the useless setting', async (t) => {
  const found = await lock(['a']);
  t.like(found, { verified: false, suggestion: { permissions: { deny: ['Skill(px:b)'] } } });
  t.deepEqual(found.settings, { disableBundledSkills: true, skillOverrides: { mine: 'off' } });
  t.regex(found.reason, /can't remove px:b/);
});

test('an unknown skill is named', async (t) => {
  t.regex((await lock(['mien'])).reason, /no skill "mien"/);
});

const provesNothing = test.macro(async (t, fields, error) => {
  const found = await lock([], fields);
  t.false(found.verified);
  t.regex(found.error, error);
});
test('an error proves nothing', provesNothing, { error: 'No.' }, /^No\.$/);
test('an unread listing proves nothing', provesNothing, { facts: { 'skills.offered': null } }, /not observed/);
test(
  'a miscounted listing proves nothing',
  provesNothing,
  { warnings: [{ code: 'listing-miscounted', message: 'Any words.' }] },
  /^Any words\./,
);
