import test from 'ava';
import stringWidth from 'string-width';
import { runBlocks } from '#src/report/results/report.js';
import { controls, sample, terminal, trap, variable } from '../grids.js';

for (const width of [44, 60, 80, 100, 140]) {
  test(`the table fits ${width} columns and cuts no word`, (t) => {
    const text = terminal(runBlocks([sample]), width);
    t.deepEqual(
      text.split('\n').filter((line) => stringWidth(line) > width),
      [],
    );
    for (const word of [`${variable}=1`, '日本語のスキル', 'fewer-permission-prompts'])
      t.true(text.includes(word), word);
  });
}

test('a long table is one table', (t) => {
  const rows = Array.from({ length: 60 }, (_, index) => [[{ text: `row-${index}` }]]);
  const text = terminal([{ kind: 'table', head: ['Run'], rows }]);
  t.regex(text, /^┌─+┐\n(│.*│\n├─+┤\n){60}│ row-59 │\n└─+┘\n$/);
});

test('text stays text in the terminal', (t) => {
  t.notRegex(terminal(runBlocks([trap])), controls);
});
