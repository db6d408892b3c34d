import test from 'ava';
import { instructionRule } from '#src/harness/codex/rules/instructions.js';
import { inspect, lines, places } from '../../../../helpers/inspect/codex-inspections.js';

const long = {
  'AGENTS.md': lines('@docs/style.md', ...Array.from({ length: 5 }, (_, index) => `${index}`.padEnd(99, '.'))),
  '.codex/config.toml': 'project_doc_max_bytes = 250\n',
  'docs/style.md': 'Use tabs.\n',
  'app/AGENTS.md': 'Test first.\n',
  '.codex/AGENTS.md': 'Name things well.\n',
};

test('instructions that the model gets in part or not at all are findings', async (t) => {
  t.deepEqual(places(await inspect(t, 'instructions', [instructionRule], long)), [
    'import-broken AGENTS.md:1',
    'instructions-cut AGENTS.md:4',
    'misplaced .codex/AGENTS.md:1',
  ]);
});

test('a file for which the folders above leave no bytes is a finding', async (t) => {
  const found = await inspect(t, 'instructions-below', [instructionRule], long, { dir: 'app' });
  t.true(places(found).includes('instructions-cut AGENTS.md:1'));
});

test("a hidden CLAUDE.md is a finding, unless it is Claude Code's", async (t) => {
  const files = {
    'AGENTS.md': 'Use tabs.\n',
    'CLAUDE.md': 'Never push.\n',
    '.codex/config.toml': 'project_doc_fallback_filenames = ["CLAUDE.md"]\n',
  };
  const placesWith = async (more) => places(await inspect(t, 'fallback', [instructionRule], { ...files, ...more }));
  t.deepEqual(await placesWith({}), ['shadowed CLAUDE.md:1']);
  t.deepEqual(await placesWith({ '.claude/settings.json': {} }), []);
});
