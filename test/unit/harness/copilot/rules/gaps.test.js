import test from 'ava';
import { gapsRule } from '#src/harness/copilot/rules/gaps.js';
import { inspectProse } from '../../../../helpers/inspect/copilot-prose.js';

const leavesOut = test.macro(async (t, files, expected, more) => {
  const { notChecked } = await inspectProse(t, 'flat', files, { rules: [gapsRule], ...more });
  t.deepEqual(notChecked, expected);
});

test('a folder with no program has no gap', leavesOut, { 'README.md': '' }, []);
test('an extension is not run', leavesOut, { '.github/extensions/lint/extension.mjs': '' }, [
  '1 extension did not run (.github/extensions/lint/extension.mjs). Extensions are experimental, and probe leaves them off.',
]);
test(
  'managed settings are not read',
  leavesOut,
  {},
  ["--managed: the file is Claude Code's, and Copilot doesn't read it."],
  { managed: {} },
);
