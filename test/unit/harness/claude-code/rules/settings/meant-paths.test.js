import test from 'ava';
import { names } from '#src/harness/claude-code/rules/settings/names.js';
import { permissions } from '#src/harness/claude-code/rules/settings/permissions.js';
import { pretty, skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

test('a misspelt name, a regular expression, quotes and backslashes are found, and their look-alikes are not', async (t) => {
  const faulty = ['Agent(Explor)', 'Skill(deplyo)', 'Bash(git push.*--force)', 'Bash("ls -la")', 'Read(keys\\**)'];
  const sound = ['Agent(Plan)', 'Agent(other)', 'Skill(simplify)', 'Bash(cat .env.*)', 'Read(*\\.pem)'];
  const ask = ['Edit(//src/**)', 'Edit(//etc/**)', 'Read(//src/**)', 'Read(./src/**)'];
  const files = {
    '.claude/settings.json': pretty({ model: 'sonet', permissions: { deny: [...faulty, ...sound], ask } }),
    '.claude/skills/deploy/SKILL.md': skill('Deploys.'),
    'src/a.txt': 'a',
  };
  const { findings } = await inspectSaved(t, 'meant-rules', { rules: [names, permissions], files });
  t.deepEqual(Object.fromEntries(findings.map(({ subject, fix }) => [subject, fix.replace(/.* Write /, '')])), {
    'model: sonet': 'Did you mean "sonnet"?',
    'Agent(Explor)': 'Agent(Explore).',
    'Skill(deplyo)': 'Skill(deploy).',
    'Bash(git push.*--force)': 'Bash(git push --force*) and Bash(git push * --force*).',
    'Bash("ls -la")': 'Bash(ls -la).',
    'Read(keys\\**)': 'Read(keys/**).',
    'Edit(//src/**)': 'Edit(/src/**).',
  });
});
