import test from 'ava';
import { misplacedRule } from '#src/harness/pi/rules/misplaced.js';
import { editsOf, gate, inspect, piSkill, printing } from '../../../../helpers/inspect/pi-inspections.js';

test('a file that pi does not read is a finding, unless it is used in another way', async (t) => {
  const files = {
    '.pi/AGENTS.md': 'Be brief.\n',
    'APPEND_SYSTEM.md': 'One line.\n',
    '.agents/skills/flat.md': piSkill('flat'),
    '.agents/skills/README.md': piSkill('readme'),
    '.pi/acp.json': { agent: 'a' },
    '.pi/extensions/a.mjs': gate(),
    '.pi/extensions/imported.mjs': gate(),
    '.pi/extensions/main.js': "export { default } from './imported.mjs';\n",
    '.pi/extensions/passed.mjs': gate(),
    'README.md': 'Start with `pi -e .pi/extensions/passed.mjs`.\n',
    '.mcp.json': { mcpServers: {} },
    '.claude/skills/other/SKILL.md': piSkill('other'),
  };
  const found = await inspect(t, 'misplaced', misplacedRule, files);
  t.is(found.findings.length, 4);
  t.deepEqual(editsOf(found), [
    '.agents/skills/flat/SKILL.md',
    '.pi/APPEND_SYSTEM.md',
    '.pi/extensions/a.js',
    'AGENTS.md',
  ]);
  const edit = printing((text) => `${text}\n${[0, 1, 2, 3].map((index) => `probe-loaded ${index}`).join('\n')}`);
  t.false((await inspect(t, 'misplaced', misplacedRule, files, { edit })).brief.join().includes('a.mjs'));
});

test("an .mjs extension is found whatever the function's parameter is called", async (t) => {
  const found = await inspect(t, 'module', misplacedRule, {
    '.pi/extensions/gate.mjs': gate().replaceAll('pi', 'api'),
  });
  t.deepEqual(found.brief, ['misplaced .pi/extensions/gate.mjs:1']);
});
