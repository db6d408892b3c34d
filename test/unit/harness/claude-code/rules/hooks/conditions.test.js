import test from 'ava';
import { hookConditions } from '#src/harness/claude-code/rules/hooks/conditions.js';
import { testEachFinding } from '../../../../../helpers/inspect/each-finding.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';
import { finds, inspect, settings } from './one-hook.js';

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

const mended = { 'Bash(git commit)': 'Bash(git commit *)', 'bash(npm *)': 'Bash(npm *)' };

const hooks = {
  PreToolUse: [...faulty, ...sound].map((condition) => group(condition)),
  PostToolUse: [group('Bash(npm test)', 'Edit|Write'), group('Edit(*.ts)', 'Write')],
};
const files = { '.claude/settings.json': { hooks } };
const missing = [...faulty.map((condition) => ['PreToolUse', condition]), ['PostToolUse', 'Bash(npm test)']];

testEachFinding(
  'these conditions',
  (t) => inspectSaved(t, 'hook-conditions', { rules: [hookConditions], files }),
  ({ findings }) => findings.map(({ subject, edits = [] }) => `${subject} -> ${edits.map(({ value }) => value)}`),
  Object.fromEntries(
    missing.map(([event, rule]) => [`${rule} on ${event}`, `${event} ${rule}: true -> ${mended[rule] ?? ''}`]),
  ),
);

test(finds, `hook-condition ${settings}:1`, 'true', { event: 'Stop', if: 'Bash(git *)' });
test(finds, `hook-condition ${settings}:1`, 'true', { event: 'SessionEnd', if: 'Bash(git *)' });

test("a plugin's if beside the matcher is moved into its one hook", async (t) => {
  const group = { if: 'Bash(git *)', hooks: [{ type: 'command', command: 'true' }] };
  const { findings } = await inspect(t, 'true', {
    plugin: true,
    files: { 'hooks/hooks.json': { hooks: { PreToolUse: [group] } } },
  });
  t.like(findings, [{ code: 'hook-condition', edits: [{ to: ['hooks', 'PreToolUse', 0, 'hooks', 0, 'if'] }] }]);
});
