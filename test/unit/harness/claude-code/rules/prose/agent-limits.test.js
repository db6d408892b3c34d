import test from 'ava';
import { agentLimits } from '#src/harness/claude-code/rules/prose/agent-limits.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const rules = [agentLimits];

test("a tool and a model that the release doesn't know", async (t) => {
  const files = { '.claude/agents/scout.md': skill('Looks.', 'name: scout\ntools: read, Bash\nmodel: sonet\n') };
  t.deepEqual((await inspectSaved(t, 'agent-limits', { rules, files })).brief, [
    'agent-tool-unknown .claude/agents/scout.md:4 read',
    'agent-model-unknown .claude/agents/scout.md:5 sonet',
  ]);
});

test("a provider's or a gateway's id is no finding, and a slip has its edit", async (t) => {
  const models = ['arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2', 'team/large', 'opsu'];
  const files = Object.fromEntries(
    models.map((model, index) => [`.claude/agents/${index}.md`, skill('Looks.', `name: a${index}\nmodel: ${model}\n`)]),
  );
  const { brief, findings, notChecked } = await inspectSaved(t, 'agent-models', { rules, files });
  t.deepEqual(brief, ['agent-model-unknown .claude/agents/2.md:4 opsu']);
  t.like(findings[0].edits[0], { line: 4, from: ' opsu', to: ' opus' });
  t.regex(notChecked.join(), /team\/large/);
});

test('tools are asked about where no agent names one in the form of a real tool', async (t) => {
  const files = {
    '.claude/agents/odd.md': '---\nname: odd\ndescription: Works.\ntools: Rd<b>x</b>, @octocat #1\n---\nWork.\n',
    '.claude/agents/low.md': '---\nname: low\ndescription: Works.\ntools: read\n---\nWork.\n',
  };
  const { brief, notChecked } = await inspectSaved(t, 'agent-odd-tools', { rules: [agentLimits], files });
  t.deepEqual([brief, notChecked], [['agent-tool-unknown .claude/agents/low.md:4 read'], []]);
});
