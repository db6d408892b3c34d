import test from 'ava';
import { gives, skill, unparsed } from './helpers.js';

test(
  'bad front matter warns once',
  gives,
  {
    log: [
      unparsed,
      unparsed,
      `[skills] YAML frontmatter in ${skill} failed to parse and was ignored: YAML Parse error`,
    ],
  },
  ['front-matter-invalid', 'x/SKILL.md', 'x'],
);
