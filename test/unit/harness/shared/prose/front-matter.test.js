import test from 'ava';
import { cutAtHash, quoteBrokenValues, readFrontMatter, replaceWord } from '#src/harness/shared/prose/front-matter.js';

const cut = test.macro((t, value, lost) => t.is(cutAtHash(`---\ndescription: ${value}\n---\n`, 'description'), lost));

test('a text cut on its second line', cut, 'Finds\n  our #1 bug.', '#1 bug.');
test('a text cut at a lone hash', cut, 'Counts the # of lines.', '# of lines.');
test('a comment that was meant', cut, 'Counts lines. # Keep it short.', undefined);
test('a hash in quotes', cut, '"Our #1 bug."', undefined);
test('a hash in a block', cut, '>\n  Our #1 bug.', undefined);

test('broken front matter has edits only if quotes mend it', (t) => {
  t.like(quoteBrokenValues('a', '---\ndescription: Use when: asked\n---\n'), [
    { to: 'description: "Use when: asked"' },
  ]);
  t.is(quoteBrokenValues('a', '---\ntools: [Read\n---\n'), undefined);
});

test('a name is replaced, and not a longer one before it', (t) => {
  t.like(replaceWord('a', '---\ntools: [Bash, reader, read]\n---\n', 'tools', 'read', 'Read'), [
    { from: ' read]', to: ' Read]' },
  ]);
});

test('front matter that is no valid YAML keeps its lists', (t) => {
  const { values } = readFrontMatter('---\ndescription: Use when: asked\nskills:\n  - notes\npaths:\n- **/*.rs\n---\n');
  t.deepEqual(values, { description: 'Use when: asked', skills: ['notes'], paths: ['**/*.rs'] });
});
