import test from 'ava';
import { surveyCopilot } from '#src/harness/copilot/config/survey.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../../../helpers/files.js';
import { skill } from '../../../../helpers/inspect/copilot-prose.js';

const finds = test.macro((t, files, expected) => {
  const { misplaced } = surveyCopilot(openCheckout(folderWith(t, files), {}).subject);
  t.deepEqual(
    misplaced.map(({ proper }) => proper),
    expected,
  );
});

const bare = { '.github/skills/review.md': '# Review\n' };
const described = { '.github/skills/review.md': '---\ndescription: Reviews.\n---\n' };
const proper = '.github/skills/review/SKILL.md';

test('a file with a description and no folder is a skill', finds, { ...described, ...skill('notes') }, [proper]);
test('a file with no front matter is a skill if its folder has no other', finds, bare, [proper]);
test('a file with no front matter beside real skills is their material', finds, { ...bare, ...skill('notes') }, []);
test('a README is no skill', finds, { '.github/skills/README.md': '# Skills\n' }, []);
