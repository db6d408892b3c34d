import test from 'ava';
import fc from 'fast-check';
import { joinListings, readListing } from '#src/harness/claude-code/read/listing.js';
import { seeded } from '../../../../helpers/cells.js';

// The frames are from real runs; the skills in them are this project's.
const heading = 'The following skills are available for use with the Skill tool:';
const inReminder = (entries) => `<system-reminder>\n${heading}\n\n${entries}\n</system-reminder>\n`;
const inSystem = (entries) =>
  `# Environment\n - Platform: linux\n\n${heading}\n\n${entries}\n\nOther text:\n- agent: Not a skill.`;
const clues = (more = {}) => ({
  known: ['px:m', 'greet'],
  offerable: ['px:m', 'greet'],
  sent: null,
  skillFiles: () => [],
  ...more,
});
const namesIn = (text, more) => readListing([text], clues(more))?.map(({ name }) => name) ?? null;

test('every form of entry, in both frames', (t) => {
  for (const frame of [inReminder, inSystem]) {
    t.deepEqual(
      readListing([frame('- px:folder (px:alias): One: two.\nMore.\n- greet\n- px:m: ---')], clues({ sent: 3 })),
      [{ name: 'px:folder', description: 'One: two.\nMore.' }, { name: 'greet' }, { name: 'px:m', description: '---' }],
    );
  }
});

test("a line of a description that looks like an entry is told by the skill's own file", (t) => {
  const text = inReminder('- px:m: Line one.\n\n- fake: entry - Often.\n- hidden-from-init: Real.');
  const file = '---\ndescription: |\n  Line one.\n\n  - fake: entry\nwhen_to_use: Often.\n---';
  const skillFiles = () => [{ name: 'm', text: file }];
  t.deepEqual(namesIn(text, { sent: 2, skillFiles }), ['px:m', 'hidden-from-init']);
});

test('a name with a space that the init event lacks is told by its folder', (t) => {
  const skillFiles = () => [{ name: 'my notes', text: 'description: Notes.' }];
  t.deepEqual(namesIn(inSystem('- greet: Hi.\n- my notes: Notes.'), { sent: 2, skillFiles }), ['greet', 'my notes']);
  t.deepEqual(namesIn(inSystem('- my notes: Notes.\n- greet: Hi.'), { sent: 2, skillFiles }), ['my notes', 'greet']);
});

test('a command in a folder keeps the spaces of its name', (t) => {
  const text = inSystem('- plans:Meal Prep & Plan: Plans: meals.\n- plans:Two Words');
  t.deepEqual(namesIn(text, { sent: 2 }), ['plans:Meal Prep & Plan', 'plans:Two Words']);
});

test('no listing is an empty list only if nothing says that one was sent', (t) => {
  t.deepEqual(namesIn('Hello.'), []);
  t.is(namesIn('Hello.', { sent: 2 }), null);
  t.is(namesIn('Skills you may use:\n\n- greet: Hello.'), null);
  t.is(namesIn('<skills><skill name="px:m"/></skills>'), null);
});

test('a later listing adds to the first, and a description stays until another takes its place', (t) => {
  const first = [
    { name: 'a', description: 'Old.' },
    { name: 'b', description: 'Kept.' },
  ];
  const later = [{ name: 'c' }, { name: 'b' }, { name: 'a', description: 'New.' }];
  t.deepEqual(joinListings([first, later]), [later[2], first[1], later[0]]);
  t.is(joinListings([first, null]), null);
});

const reworded = test.macro((t, entries) => t.is(namesIn(inSystem(entries), { sent: 2 }), null));
test('other bullets', reworded, '* greet: Hello.\n* px:m: Hello.');
test('names in bold', reworded, '- **greet**: Hello.\n- **px:m**: Hello.');
test('another separator', reworded, '- greet — Hello.\n- px:m — Hello.');
test('a field before the name', reworded, '- name: greet\n- name: px:m');

const skills = fc.uniqueArray(
  fc.record(
    {
      name: fc.stringMatching(/^[a-z][a-z0-9-]{0,6}(:[a-z]{1,4})?$/),
      description: fc.stringMatching(/^[A-Z][ -~]{0,20}\.$/),
    },
    { noNullPrototype: true },
  ),
  { minLength: 1, maxLength: 6, selector: ({ name }) => name },
);

test('any listing of Claude Code reads back', (t) => {
  fc.assert(
    fc.property(skills, fc.constantFrom(inReminder, inSystem), (list, frame) => {
      const text = frame(list.map(({ name, description }) => `- ${name}: ${description}`).join('\n'));
      t.deepEqual(readListing([text], clues({ sent: list.length })), list);
    }),
    seeded,
  );
});
