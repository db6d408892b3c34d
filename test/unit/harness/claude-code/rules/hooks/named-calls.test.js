import test from 'ava';
import { conditionOf } from '#src/harness/claude-code/rules/hooks/named-calls.js';

test("brackets and signs in a rule's command don't make it an expression", (t) => {
  for (const rule of ['Bash(pip install *==*)', 'Bash(echo $(date) *)', 'Bash(* $(*)'])
    t.is(conditionOf(rule), undefined);
  t.truthy(conditionOf('Bash(command == "rm")'));
});

test("no call has a word of the user's command, or a substitution", (t) => {
  t.notRegex(
    conditionOf('Bash(touch made*|git push:*)')
      .calls.map(({ call }) => call.bash)
      .join(),
    /touch|made|git|push/,
  );
  t.is(conditionOf('Bash(`touch made`)'), undefined);
});
