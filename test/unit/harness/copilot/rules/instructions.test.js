import test from 'ava';
import { inspectProse } from '../../../../helpers/copilot-prose.js';

test('an import that the copy lacks is not checked', async (t) => {
  const { states, findings, notChecked } = await inspectProse(t, 'import', {
    'AGENTS.md': 'Mind\n@package.json\n',
    'package.json': '{}',
  });
  t.deepEqual(states, { 'AGENTS.md': 'offered', 'package.json': 'not checked' });
  t.deepEqual(findings, []);
  t.regex(notChecked.join(), /The imports of package\.json/);
});
