import test from 'ava';
import { instructionsRule } from '#src/harness/copilot/rules/instructions.js';
import { inspectProse } from '../../../../helpers/inspect/copilot-prose.js';

test('an import that the copy lacks is not checked', async (t) => {
  const { states, findings, notChecked } = await inspectProse(t, 'import', {
    'AGENTS.md': 'Mind\n@package.json\n',
    'package.json': '{}',
  });
  t.deepEqual(states, { 'AGENTS.md': 'offered', 'package.json': 'not checked' });
  t.deepEqual(findings, []);
  t.regex(notChecked.join(), /The imports of package\.json/);
});

test('instructions that are saved as UTF-16 are a finding with an edit', async (t) => {
  const files = { 'AGENTS.md': Buffer.from('\uFEFFMind the tests.\n', 'utf16le') };
  const { findings } = await inspectProse(t, 'flat', files, { rules: [instructionsRule] });
  t.like(findings, [{ code: 'not-loaded', file: 'AGENTS.md', edits: [{ kind: 'save-as-utf8' }] }]);
});
