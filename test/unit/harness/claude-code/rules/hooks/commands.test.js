import test from 'ava';
import { hookCommands } from '#src/harness/claude-code/rules/hooks/commands.js';
import { hookOn } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const rules = [hookCommands()];

test('the disk alone shows a script that is missing or not executable', async (t) => {
  const Stop = ['./gone.sh', '"$CLAUDE_PROJECT_DIR"/plain.sh', 'sh ./plain.sh'].map((command) => hookOn('', command));
  const { brief, gaps } = await inspectSaved(t, 'hook-scripts', {
    rules,
    files: { '.claude/settings.json': { hooks: { Stop } }, 'plain.sh': 'true' },
    home: {
      '.claude/settings.json': { hooks: { Stop: [hookOn('', '~/.claude/hooks/gone.sh'), hookOn('', './some.sh')] } },
    },
  });
  t.deepEqual(brief, [
    'hook-failed .claude/settings.json:1 ./gone.sh',
    'hook-failed .claude/settings.json:1 "$CLAUDE_PROJECT_DIR"/plain.sh',
    'hook-failed ~/.claude/settings.json:1 ~/.claude/hooks/gone.sh',
  ]);
  t.deepEqual(gaps.notRun, { hook: 5 });
});

test('with consent, a hook that fails is found, and only those that nothing set off are not run', async (t) => {
  const hooks = { SessionStart: [hookOn('', 'exit 1'), hookOn('startup'), hookOn('compact', 'echo later')] };
  const files = { '.claude/settings.json': { hooks } };
  const { brief, gaps } = await inspectSaved(t, 'hook-commands', { rules, files, consent: true });
  t.deepEqual([brief, gaps.notRun], [['hook-failed .claude/settings.json:1 exit 1'], { hook: 1 }]);
});
