import test from 'ava';
import fc from 'fast-check';
import { readListing as readPiListing } from '#src/harness/pi/read/listing.js';
import { seeded } from '../../../../helpers/cells.js';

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

const xml = (text) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;');
const piListing = (list) =>
  `<available_skills>\n${list.map(({ name, description }) => `  <skill>\n    <name>${name}</name>\n    <description>${xml(description)}</description>\n    <location>/s/SKILL.md</location>\n  </skill>\n`).join('')}</available_skills>`;

test('any listing of pi reads back', (t) => {
  fc.assert(
    fc.property(skills, (list) =>
      t.deepEqual(
        readPiListing(piListing(list)),
        list.map((skill) => ({ ...skill, location: '/s/SKILL.md' })),
      ),
    ),
    seeded,
  );
});

test("pi's listing, reworded, is not observed", (t) => {
  const text = piListing([{ name: 'greet', description: 'Hello.' }]);
  t.deepEqual(readPiListing('You are a coding assistant.'), []);
  t.is(readPiListing(text.replaceAll('available_skills', 'abilities')), null);
  t.is(readPiListing(text.replaceAll('name>', 'id>')), null);
});
