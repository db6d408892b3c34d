import test from 'ava';
import { standInRule } from '#src/harness/claude-code/rules/hooks/stand-in-rule.js';

test('a rule asks for the stand-ins only if a hook is suspect', (t) => {
  const survey = { hookCode: new Map([[{ event: 'Stop' }, []]]) };
  const rowsFor = (event) => standInRule({ suspect: (hook) => hook.event === event }).experiments(survey).length;
  t.deepEqual([rowsFor('Stop'), rowsFor('PreToolUse')], [1, 0]);
});
