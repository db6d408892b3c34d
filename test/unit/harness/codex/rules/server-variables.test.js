import test from 'ava';
import { serverVariableRule } from '#src/harness/codex/rules/server-variables.js';
import { inspect, lines, places } from '../../../../helpers/inspect/codex-inspections.js';

test("a variable in a server's entry is a finding, unless a shell expands it", async (t) => {
  const found = await inspect(t, 'server-variables', [serverVariableRule], {
    '.codex/config.toml': lines(
      ...['[mcp_servers.a]', 'command = "a"', `env = { API_KEY = "\${API_KEY}" }`],
      ...['[mcp_servers.b]', 'command = "b"', 'env = { TOKEN = "$TOKEN", B = "$WORD" }'],
      ...['[mcp_servers.c]', 'command = "docker"', `args = ["run", "-e", "KEY=\${KEY}", "c"]`],
      ...['[mcp_servers.d]', 'command = "docker"', `args = ["run", "-e", "KEY", "d", "sh", "-c", "d \${KEY}"]`],
    ),
  });
  t.deepEqual(
    places(found),
    ['3 +', '6', '9'].map((end) => `setting-ignored .codex/config.toml:${end}`),
  );
});
