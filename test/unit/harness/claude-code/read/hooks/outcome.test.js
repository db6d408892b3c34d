import test from 'ava';
import { judgeHook } from '#src/harness/claude-code/read/hooks/outcome.js';

const ends = test.macro({
  title: (_title, name, status, stdout, outcome) => `${name} with status ${status} and output [${stdout}]: ${outcome}`,
  exec: (t, name, status, stdout, outcome) => t.is(judgeHook({ name, status, stdout }).outcome, outcome),
});
const deny = '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}';

test(ends, 'PreToolUse:Bash', 2, '', 'blocked');
test(ends, 'PreToolUse:Bash', 0, deny, 'blocked');
test(ends, 'PreToolUse:Bash', 0, deny.replace('deny', 'ask'), 'ok');
test(ends, 'PreToolUse:Bash', 1, '{"decision":"block"}', 'blocked');
test(ends, 'PreToolUse:Bash', 0, '{"permissionDecision":"deny"}', 'failed');
test(ends, 'PreToolUse:Bash', 0, '{"permissionDecision":"deny","decision":"block"}', 'blocked');
test(ends, 'PreToolUse:Bash', 1, '', 'failed');
test(ends, 'PreToolUse:Bash', 0, '{oops', 'failed');
test(ends, 'PreToolUse:Bash', undefined, '', 'failed');
test(ends, 'PostToolUse:Bash', 2, '', 'ok');
test(ends, 'PostToolUse:Bash', 0, '{"continue":false}', 'blocked');
test(ends, 'SessionStart:startup', 2, '', 'failed');
test(ends, 'SessionStart:startup', 0, '{ is text here', 'ok');

/** Status 2 is a failure where the hook's own shell can't run it, and a block where the hook means it. */
const breaks = test.macro({
  title: (_title, command, _stderr, isBroken) => `status 2 from ${command} is ${isBroken ? 'a failure' : 'meant'}`,
  exec(t, command, stderr, isBroken) {
    const judge = (name) => judgeHook({ name, command, status: 2, stderr });
    const [before, after] = [judge('PreToolUse:Read'), judge('PostToolUse:Read')];
    t.deepEqual(
      [before.outcome, before.blocksAnyway, after.outcome, after.blocksAnyway],
      isBroken ? ['failed', true, 'failed', undefined] : ['blocked', undefined, 'ok', undefined],
    );
  },
});
const dash = '/bin/sh: 1: Syntax error: "(" unexpected (expecting "then")';
const ofEdited = "src/a.sh: line 3: syntax error near unexpected token `fi'";

test(breaks, 'if [[ a =~ (a|b) ]]; then true; fi', dash, true);
test(breaks, undefined, dash, true);
test(breaks, 'echo "a', '/bin/sh: -c: line 1: unexpected EOF while looking for matching `"\'', true);
test(breaks, 'bash -c "if"', 'bash: -c: line 2: syntax error: unexpected end of file', true);
test(
  breaks,
  '"$CLAUDE_PROJECT_DIR"/guard.sh',
  'starting\n/cell/workspace/guard.sh: 4: Syntax error: "(" unexpected',
  true,
);
test(breaks, 'sh guard.sh', 'guard.sh: 2: set: Illegal option -o pipefail', true);
test(breaks, 'sh gone.sh', 'sh: 0: cannot open gone.sh: No such file', true);
test(breaks, 'python3 gone.py', "python3: can't open file '/cell/gone.py': [Errno 2] No such file or directory", true);
test(breaks, './guard.sh', 'Syntax error: fix the file that you wrote.', false);
test(breaks, './lint.sh', ofEdited, false);
test(breaks, 'bash -n src/a.sh', ofEdited, false);
test(breaks, 'exit 2', '', false);
