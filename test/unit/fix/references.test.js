import test from 'ava';
import { repository } from '../../helpers/inspect/checkouts.js';

import { move, open, stageAll } from './staging.js';

const refusalsOfMove = test.macro((t, files, expected, ...more) => {
  const folder = open(repository(t, { 'skills/a.md': 'A.', 'docs/n.md': 'N.', ...files }));
  const { refused } = stageAll(folder, [move('skills/a.md', 'skills/a/SKILL.md'), ...more]);
  t.deepEqual(
    [...refused.values()].map(({ why }) => why),
    expected,
  );
});
for (const [title, files] of Object.entries({
  'is imported': { 'CLAUDE.md': '@skills/a.md\n' },
  'prose points to': { 'docs/b.md': 'Read `skills/a.md`.\n' },
  'has a relative link': { 'skills/a.md': 'See [n](../docs/n.md#top).\n' },
}))
  test(`a file that ${title} is not moved`, refusalsOfMove, files, ['inapplicable']);
test(
  'paths that a move leaves as they are stop no move',
  refusalsOfMove,
  { 'skills/a.md': 'skills/a.md: see docs/n.md and [x](gone.md).\n', 'README.md': 'a.md is in skills/.\n' },
  [],
);
test(
  'a file moves with the one that it links to',
  refusalsOfMove,
  { 'skills/a.md': '[b](b.md)', 'skills/b.md': 'B.' },
  [],
  move('skills/b.md', 'skills/a/b.md'),
);
