import test from 'ava';
import { rewritten } from '../../../helpers.js';

const settings = '.claude/settings.json';
const onStart = (hook) => ({ SessionStart: [{ hooks: [{ type: 'command', ...hook }] }] });

test("Claude Code's copies can't put a session back online, or move its memory out of the cell", (t) => {
  const env = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '', DISABLE_AUTOUPDATER: '0', MAX_THINKING_TOKENS: '9' };
  const files = { [settings]: { env, autoMemoryDirectory: '/OUTSIDE' } };
  const { inert, whole } = rewritten(t, 'claude-code', files, files);
  for (const copies of [inert, whole]) {
    t.notRegex(copies, /TRAFFIC|AUTOUPDATER|OUTSIDE/);
    t.regex(copies, /"\.claude\/settings\.json":[^}]*MAX_THINKING_TOKENS/);
  }
});

test("the home's settings lose the credentials of their hooks, servers and plugins", (t) => {
  const home = {
    apiKey: 'SECRET',
    hooks: onStart({ type: 'http', url: 'http://127.0.0.1/?token=SECRET', headers: { 'X-Team': 'SECRET' } }),
    mcpServers: { a: { command: 'a', env: { GITHUB_TOKEN: 'SECRET' } } },
    pluginConfigs: { 'a@b': { options: { api_key: 'SECRET' } } },
  };
  const { inert, whole } = rewritten(t, 'claude-code', { 'CLAUDE.md': '' }, { [settings]: home });
  t.notRegex(inert + whole, /SECRET/);
  t.regex(whole, /X-Team/);
});

test('hooks and servers in files too large to be listed are emptied despite consent', (t) => {
  const padded = (value) => JSON.stringify(value) + ' '.repeat(2_000_000);
  const { whole } = rewritten(t, 'claude-code', {
    '.mcp.json': padded({ mcpServers: { a: { command: 'PROGRAM' } } }),
    '.claude/skills/kit/.claude-plugin/plugin.json': { name: 'kit' },
    '.claude/skills/kit/hooks/hooks.json': padded({ hooks: onStart({ command: 'PROGRAM' }) }),
  });
  t.like(JSON.parse(whole), {
    '.mcp.json': { text: '' },
    '.claude/skills/kit/hooks/hooks.json': { text: '{"hooks":{}}' },
  });
});
