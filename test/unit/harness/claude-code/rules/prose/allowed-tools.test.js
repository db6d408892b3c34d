import test from 'ava';
import { allowedTools } from '#src/harness/claude-code/rules/prose/allowed-tools.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const rules = [allowedTools];

test("a misspelt tool is found, and another harness's is not", async (t) => {
  const files = { '.claude/commands/ship.md': skill('Ships.', 'allowed-tools: Raed, Bash(git *), OtherTool\n') };
  t.deepEqual((await inspectSaved(t, 'allowed-tools', { rules, files })).brief, [
    'rule-ineffective .claude/commands/ship.md:3 Raed',
  ]);
});
