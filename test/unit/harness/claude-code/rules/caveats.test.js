import test from 'ava';
import { execaSync } from 'execa';
import { caveats } from '#src/harness/claude-code/rules/caveats.js';
import { hookOn, skill } from '../../../../helpers/files.js';
import { inspectSaved } from '../../../../helpers/inspect/inspections.js';

const rules = [caveats];

test('what no rule looks at is said, in a package of a monorepo', async (t) => {
  const { notChecked, trustedOnly, states } = await inspectSaved(t, 'caveats', {
    rules,
    dir: 'web',
    prepare: (cwd) => execaSync('git', ['init', '--quiet'], { cwd }),
    files: {
      '.claude/settings.json': { hooks: { Stop: [hookOn('')] } },
      'web/.claude/settings.json': { apiKeyHelper: './key.sh', permissions: { allow: ['Bash(ls)'] } },
      'web/.claude/commands/today.md': skill('Tells the date.', '', '!`date`'),
      'web/admin/.claude/skills/users/SKILL.md': skill('Lists users.'),
    },
  });
  t.deepEqual(
    notChecked.map((sentence) => sentence.split(':')[0]),
    [
      'The helpers, plugins and variables in .claude/settings.json',
      'The inline commands, hooks and servers of today',
      '../.claude/settings.json',
      'The skills of admin',
    ],
  );
  t.regex(trustedOnly.join(), /^permissions.allow in .claude.settings.json/);
  t.like(states, { Stop: 'ignored', users: 'on demand' });
});
