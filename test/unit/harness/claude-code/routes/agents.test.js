import test from 'ava';
import { agent, policyOf } from './helpers.js';

test("the agents are those that are offered and aren't merely built in", (t) => {
  const files = { 'workspace/.claude/agents/a.md': agent('Plan'), 'workspace/.claude/agents/b.md': agent('unlisted') };
  t.deepEqual(policyOf({ files, init: { agents: ['Explore', 'Plan', 'kit:helper'] } }).agents, ['Plan', 'kit:helper']);
});
