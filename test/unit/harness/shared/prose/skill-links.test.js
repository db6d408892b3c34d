import test from 'ava';
import { deadLinkFinding, deadLinksOf } from '#src/harness/shared/prose/skill-links.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../../../helpers/files.js';

const SKILL = '.claude/skills/notes/SKILL.md';
function deadLinks(t, body, files = {}) {
  const { subject } = openCheckout(folderWith(t, { [SKILL]: body, ...files }), {});
  return deadLinksOf(subject, SKILL, body);
}
const dead = test.macro((t, body, expected) =>
  t.deepEqual(
    deadLinks(t, body).map(({ line, written }) => `${line} ${written}`),
    [expected],
  ),
);
const sound = test.macro((t, body, files) => t.deepEqual(deadLinks(t, body, files), []));

test('a dead link', dead, '# Notes\nFollow [the steps](./steps.md#one).', '2 ./steps.md');
test(
  'a dead link in a table',
  dead,
  '| a | b |\n|-|-|\n| Write tests | [API](references/api.md) |',
  '3 references/api.md',
);
test('a dead link by reference', dead, 'See [the API][api].\n\n[api]: api.md', '3 api.md');
test('a dead link after a purpose', dead, 'To create a form, see [forms](forms.md).', '1 forms.md');
test('a dead link to examples', dead, '## Examples\nFor examples, see [these](examples.md).', '2 examples.md');
test('a dead reference in backticks', dead, 'Read `references/api.md` first.', '1 references/api.md');
test('addresses and anchors', sound, 'See [a](https://a.test/b.md), [b](#top), [c](mailto:a@b.cd), [d](/etc/a.md).');
test('placeholders', sound, 'See [a]({name}.md), [b](path/to/a.md), [c](url), [d](references/NNNN-title.md).');
test('links in code', sound, '`[a](a.md)`\n\n> ```\n> See [b](b.md)\n> ```\n\n<!-- See [c](c.md) -->');
test('an example of a link', sound, 'Link each page, e.g. [Setup](setup.md).\n\n## Output\n- [Chapter](chapter.md)');
test("a path from the repository's top", sound, 'See [a](docs/a.md).', { 'docs/a.md': 'A.' });
test('a file that the skill is told to make', sound, 'Write the plan to `plan.md`.\nThen follow [it](plan.md).');
test("another skill's file", sound, 'Read `references/a.md` in the `research`\nskill.');
test('a file that may be absent', sound, 'Read [the state](state.md) if it exists.');
test('a file that a script makes', sound, 'See [a](api.md).', { '.claude/skills/notes/build.sh': 'date > api.md' });

test('a dead link with one file that it can mean has an edit', (t) => {
  const links = deadLinks(t, 'See [FORMS.md](FORMS.md).', { '.claude/skills/notes/forms.md': 'A.' });
  t.like(deadLinkFinding(links[0]).edits[0], { line: 1, from: '](FORMS.md', to: '](forms.md' });
});
