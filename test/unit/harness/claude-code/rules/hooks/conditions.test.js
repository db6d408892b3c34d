import test from 'ava';
import { hookConditions } from '#src/harness/claude-code/rules/hooks/conditions.js';
import { conditionOf } from '#src/harness/claude-code/rules/hooks/named-calls.js';
import { inspectSaved } from '../../../../../helpers/inspections.js';

const faulty = [
  ...['Bash(git commit*|git push*)', 'Bash(git commit:*)|Bash(git push:*)', 'Bash(git commit)', 'bash(npm *)'],
  ...['git commit', 'Edit|Write', 'Edit(*.ts|*.tsx)', 'tool_input.command matches "rm"'],
];
const sound = [
  ...['Bash(git commit*)', 'Bash(git push:*)', 'Bash(npm test)', 'Bash(*--force*)', 'Bash(rm -rf /*)', 'Bash'],
  ...[
    'Edit(*.ts)',
    'Write(src/**)',
    'Edit(**/*.py)',
    'Read(./.env)',
    'mcp__wiki__read',
    'WebFetch(domain:example.com)',
  ],
];
const group = (condition, matcher) => ({ matcher, hooks: [{ type: 'command', command: 'true', if: condition }] });

test('an if that misses what it names is found, and one that works is not', async (t) => {
  const PreToolUse = [...faulty, ...sound].map((condition) => group(condition));
  const hooks = { PreToolUse, PostToolUse: [group('Bash(npm test)', 'Edit|Write'), group('Edit(*.ts)', 'Write')] };
  const files = { '.claude/settings.json': { hooks } };
  const { findings } = await inspectSaved(t, 'hook-conditions', { rules: [hookConditions], files });
  t.deepEqual(
    findings.map(({ subject }) => subject),
    [...faulty.map((condition) => `PreToolUse ${condition}: true`), 'PostToolUse Bash(npm test): true'],
  );
  t.deepEqual(
    findings.flatMap(({ edits = [] }) => edits.map(({ value }) => value)),
    ['Bash(git commit *)', 'Bash(npm *)'],
  );
});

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
