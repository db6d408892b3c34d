import test from 'ava';
import { agents } from '#src/harness/claude-code/rules/prose/agents.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const rules = [agents];

test("an agent without a name is not loaded, and the project's shadows the home's", async (t) => {
  const { brief } = await inspectSaved(t, 'agents', {
    rules,
    files: {
      '.claude/agents/nameless.md': skill('Has no name.'),
      '.claude/agents/checker.md': skill('Checks the service.', 'name: checker\n'),
      '.claude/agents/README.md': 'About.',
    },
    home: { '.claude/agents/checker.md': skill('Checks my blog.', 'name: checker\n') },
  });
  t.deepEqual(brief, [
    'not-loaded .claude/agents/nameless.md:1 nameless',
    'shadowed ~/.claude/agents/checker.md:3 checker',
  ]);
});

test("the tools of an agent's own server are that agent's, and not built in", async (t) => {
  const server = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const hello = { protocolVersion: '2024-11-05', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } };
    const result = method === 'initialize' ? hello : { tools: [{ name: 'ping', inputSchema: { type: 'object' } }] };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });`;
  const files = {
    '.claude/settings.json': { agent: 'boss' },
    '.claude/agents/boss.md': skill('Leads.', 'name: boss\nmcpServers:\n  - own: {command: node, args: [s.cjs]}\n'),
    's.cjs': server,
  };
  const { items } = await inspectSaved(t, 'agent-server', { rules, files, consent: true });
  t.like(
    items.find(({ name }) => name === 'mcp__own__ping'),
    { file: '.claude/agents/boss.md' },
  );
});

test('a template is no lost agent, and an agent has its size wherever it stands and however it is named', async (t) => {
  const files = {
    '.claude/agents/_template.md': skill('[what it does]', 'name: [agent-name]\n'),
    ...Object.fromEntries(
      ['aaa', 'm m', 'zzz'].map((name) => [`.claude/agents/${name}.md`, skill('Helps.', `name: ${name}\n`)]),
    ),
  };
  const { brief, items } = await inspectSaved(t, 'agent-sizes', { rules, files });
  t.deepEqual(brief, []);
  const size = '- aaa: Helps. (Tools: All tools)\n'.length;
  t.deepEqual(
    items.filter(({ file, state }) => file && state === 'offered').map(({ bytes }) => bytes),
    [size, size, size],
  );
});

test("an agent that is refused for what looks like a hook gets Claude Code's reason", async (t) => {
  const files = {
    '.claude/agents/a.md': skill('Checks.', 'name: a\nrelated:\n  hooks: [validator]\n'),
    '.claude/agents/mended.md': skill('Checks.', 'name: mended\nrelated:\n  checks: [validator]\n'),
  };
  const { findings } = await inspectSaved(t, 'agent-refused', { rules, files });
  const lost = findings.filter(({ code }) => code === 'not-loaded');
  t.deepEqual(
    lost.map(({ subject }) => subject),
    ['a'],
  );
  t.regex(lost[0].evidence, /outside "hooks"/);
});
