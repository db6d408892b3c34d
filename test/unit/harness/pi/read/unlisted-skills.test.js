import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { findUnlistedSkills } from '#src/harness/pi/read/unlisted-skills.js';

const agent = '/c/home/.pi/agent';
const sound = '---\ndescription: About Vue.\n---\nBody.\n';
const listed = { name: 'taken', location: '/c/home/.agents/skills/taken/SKILL.md' };
const settings = (...skills) => ({ 'settings.json': JSON.stringify({ skills }) });
const vue = (text) => ({ 'skills/vue/SKILL.md': text });

/** `cause` is `null` where there is no warning. */
const warns = test.macro((t, given, cause) => {
  const own = Object.entries(given).map(([file, text]) => [`${agent}/${file}`, text]);
  const files = { [listed.location]: sound, ...Object.fromEntries(own) };
  const messages = findUnlistedSkills({ row: blankRow, root: '/c', files }, [listed]).map(({ message }) => message);
  t.is(messages.length, cause ? 1 : 0);
  if (cause) t.regex(messages[0], cause);
});

test('a pattern turns it off', warns, { ...vue(sound), ...settings('!vue*') }, null);
test('a path turns it off', warns, { ...vue('Broken.'), ...settings('-./skills/vue/SKILL.md') }, null);
test('a glob after a minus does nothing', warns, { ...vue('Broken.'), ...settings('-vue*') }, /open with front matter/);
test('only a user may call it', warns, vue('---\r\ndisable-model-invocation: true # on purpose\r\n---\r\n'), null);
test(
  'an unquoted colon',
  warns,
  vue('\uFEFF---\ndescription: Use when: asked\n---\n'),
  /: its front matter is not valid/,
);
test('no description', warns, vue('---\nname: vue\n---\n'), /: it has no description\.$/);
test('its name is taken', warns, vue('---\nname: taken\ndescription: B.\n---\n'), /taken\/SKILL.md has the same name/);
test('a copy of a listed skill', warns, { 'skills/taken/SKILL.md': sound }, null);
test('an ignore file', warns, { ...vue(sound), 'skills/.gitignore': 'vue\n' }, /obeys .*skills\/\.gitignore\.$/);
test('a hidden folder', warns, { 'skills/.old/vue/SKILL.md': sound }, /search the folder \.old/);
test('no cause is in sight', warns, vue(sound), /sound, and pi doesn't say why/);
