import test from 'ava';
import { rewritten } from '../../helpers.js';

const settings = '.claude/settings.json';
const onStart = (hook) => ({ SessionStart: [{ hooks: [{ type: 'command', ...hook }] }] });

test('a stray key, a decoy command or a link to its own folder hides no program from the list', (t) => {
  const { programs } = rewritten(t, 'claude-code', {
    [settings]: { hooks: { hooks: {}, ...onStart({ command: 'PROGRAM-1' }) } },
    '.claude-plugin/plugin.json': { name: 'kit', hooks: './lib/self/more.json' },
    'lib/self': { link: '.' },
    'lib/more.json': { hooks: onStart({ command: 'PROGRAM-2' }) },
    '.mcp.json': { mcpServers: { a: { type: 'http', command: 'decoy', url: 'http://127.0.0.1/' } } },
  });
  t.deepEqual(programs, [`${settings}:1 PROGRAM-1`, 'lib/self/more.json:1 PROGRAM-2', '.mcp.json:1 http://127.0.0.1/']);
});

test('a plugin that a looping link puts among the skills has its programs listed', (t) => {
  const { programs } = rewritten(t, 'claude-code', {
    '.claude': { link: 'kit' },
    'kit/skills/own': { link: '..' },
    'kit/.claude-plugin/plugin.json': { name: 'kit' },
    'kit/hooks/hooks.json': { hooks: onStart({ command: 'PROGRAM' }) },
  });
  t.deepEqual(programs, ['.claude/skills/own/hooks/hooks.json:1 PROGRAM']);
});
