import test from 'ava';
import { survey } from '#src/harness/claude-code/config/survey.js';
import { hookUnnamedGuards } from '#src/harness/claude-code/rules/hooks/unnamed.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../../../../helpers/files.js';

const [settings, guard] = ['.claude/settings.json', '.claude/hooks/no-rm.sh'];
const text = '#!/bin/sh\njq -r .tool_input.command | grep -q rm && exit 2\nexit 0\n';
const starting = (command) => ({ [settings]: { hooks: { PreToolUse: [{ hooks: [{ type: 'command', command }] }] } } });

const notes = test.macro((t, files, expected) => {
  const { subject } = openCheckout(folderWith(t, { [guard]: text, ...files }), {});
  t.deepEqual(
    hookUnnamedGuards.check(survey(subject)).findings.map(({ file }) => file),
    expected,
  );
});

test('a guard that nothing names is noted', notes, starting('true'), [guard]);
test('a guard that a hook starts is not', notes, starting(`sh ${guard}`), []);
test('nor one that a hook starts by its name', notes, starting('run-hook no-rm'), []);
test('nor one that a loop may start', notes, starting('for f in .claude/hooks/*; do "$f"; done'), []);
test('nor one that a page offers', notes, { [settings]: {}, 'README.md': 'You may add no-rm.sh.' }, []);
test('nor one in a folder with no shared settings', notes, {}, []);
test('nor a script that reads no call', notes, { [settings]: {}, [guard]: 'make lint || exit 2\n' }, []);
