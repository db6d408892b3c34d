import test from 'ava';
import { agentLimits } from '#src/harness/claude-code/rules/prose/agent-limits.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspections.js';

const rules = [agentLimits];

test("a tool and a model that the release doesn't know", async (t) => {
  const files = { '.claude/agents/scout.md': skill('Looks.', 'name: scout\ntools: read, Bash\nmodel: sonet\n') };
  t.deepEqual((await inspectSaved(t, 'agent-limits', { rules, files })).brief, [
    'agent-tool-unknown .claude/agents/scout.md:4 read',
    'agent-model-unknown .claude/agents/scout.md:5 sonet',
  ]);
});
