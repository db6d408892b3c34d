import test from 'ava';
import { project } from '../../helpers/cli.js';
import { hookOn, pretty, read } from '../../helpers/files.js';

const inspect = ['inspect', '--on', 'codex@0.177.3'];
const lines = (...texts) => `${texts.join('\n')}\n`;
const places = ({ findings }) => findings.map(({ code, file, line }) => `${code} ${file}:${line}`).sort();

test('--fix mends a config.toml and a rule, and Codex then has no fault with them', async (t) => {
  const { json, path } = project(t, {
    '.codex/config.toml': lines(
      ...['personalty = "none"', '', '# The screen', '[tui]', 'sandbox_mode = "workspace-write"', ''],
      ...['[mcp_servers.issues]', 'command = "issues"', '', '[mcp_servers.issues.env]', `API_KEY = "\${API_KEY}"`],
    ),
    '.codex/rules/a.rules': 'prefix_rule(pattern = ["git push"], decision = "forbidden")\n',
  });
  t.deepEqual(places(await json([...inspect, '--fix'])), []);
  t.is(
    read(path('.codex/config.toml')),
    lines(
      ...['personality = "none"', '', 'sandbox_mode = "workspace-write"', '', '# The screen', '[tui]', ''],
      ...['[mcp_servers.issues]', 'command = "issues"', 'env_vars = ["API_KEY"]'],
    ),
  );
  t.is(read(path('.codex/rules/a.rules')), 'prefix_rule(pattern = ["git", "push"], decision = "forbidden")\n');
});

test('with consent a hook counts as run or is said not to have, and a missing program is a finding', async (t) => {
  const { json } = project(t, {
    '.codex/hooks.json': pretty({
      hooks: {
        PreToolUse: [hookOn('Bash', 'no-such-guard check')],
        SessionStart: [hookOn('', 'echo "Hello,  you."')],
        PreCompact: [hookOn('', 'echo compacts')],
      },
    }),
  });
  const answer = await json([...inspect, '--trust'], 1);
  t.deepEqual([places(answer), answer.gaps.notRun], [['hook-failed .codex/hooks.json:9'], { hook: 1 }]);
  t.deepEqual(
    answer.items.filter(({ kind }) => kind === 'hook').map(({ state }) => state),
    ['offered', 'offered', 'not checked'],
  );
});
