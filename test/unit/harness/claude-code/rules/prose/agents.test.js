import test from 'ava';
import { agents } from '#src/harness/claude-code/rules/prose/agents.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspections.js';

const rules = [agents];

test("an agent without a name is not loaded, and the project's shadows the home's", async (t) => {
  const { brief } = await inspectSaved(t, 'agents', {
    rules,
    files: {
      '.claude/agents/nameless.md': skill('Has no name.'),
      '.claude/agents/checker.md': skill('Checks the service.', 'name: checker\n'),
      '.claude/agents/README.md': 'About.',
    },
    home: { '.claude/agents/checker.md': skill('Checks my blog.', 'name: checker\n') },
  });
  t.deepEqual(brief, [
    'not-loaded .claude/agents/nameless.md:1 nameless',
    'shadowed ~/.claude/agents/checker.md:3 checker',
  ]);
});
