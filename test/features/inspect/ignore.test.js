import test from 'ava';
import { execa } from 'execa';
import { project } from '../../helpers/cli.js';

const on = ['--on', '2.1.358'];

test("the list at the top accepts a subfolder's finding, and names only the entries that are known to match nothing", async (t) => {
  const { folder, json } = project(t, {
    'app/CLAUDE.md': '@docs/gone.md\n',
    'app/.mcp.json': { mcpServers: { db: { command: 'true' } } },
    '.probe.yaml': [
      'ignore:',
      '  - {code: import-broken, file: app/CLAUDE.md, reason: The build writes it.}',
      '  - {code: import-broken, file: app/CLAUDE.md, subject: docs/back.md}',
      '  - {code: import-broken, file: lib/CLAUDE.md}',
      '  - {code: mcp-failed, file: app/.mcp.json}',
      '  - {code: context-over-budget, file: app/**}',
    ].join('\n'),
  });
  await execa('git', ['init'], { cwd: folder });
  const { findings, ignored, unusedIgnores } = await json(['inspect', 'app', ...on], 0);
  t.deepEqual(findings, []);
  t.like(ignored, [{ code: 'import-broken', file: 'CLAUDE.md', reason: 'The build writes it.' }]);
  t.deepEqual(
    unusedIgnores.map(({ at }) => at),
    [{ file: '../.probe.yaml', line: 3 }],
  );
});

test('--max-tokens wins over the file, and counts text that is not ASCII as dearer', async (t) => {
  const { json } = project(t, { 'CLAUDE.md': '小さく保つ。'.repeat(500), '.probe.yaml': 'maxTokens: 9000\n' });
  // At the rate of ASCII, these 9,000 bytes would be within the budget.
  const { findings, tokens } = await json(['inspect', ...on, '--max-tokens', '2500'], 1);
  t.like(findings, [{ code: 'context-over-budget', file: 'CLAUDE.md', fixable: false }]);
  t.true(tokens.own >= 3000 && tokens.own < 3100, String(tokens.own));
});
