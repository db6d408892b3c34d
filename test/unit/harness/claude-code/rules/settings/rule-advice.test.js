import test from 'ava';
import { rewritesOf } from '#src/harness/claude-code/rules/settings/rule-advice.js';

const rewrites = test.macro({
  title: (_title, text) => `${text} is rewritten`,
  exec: (t, text, meant, isSure) => t.like(rewritesOf(text, ['private'])[0], { texts: [meant], isSure }),
});

test(rewrites, 'Bash(npm publish):*', 'Bash(npm publish:*)', true);
test(rewrites, 'Bash(git reset', 'Bash(git reset)', true);
test(rewrites, 'bash(sudo:*)', 'Bash(sudo:*)', true);
test(rewrites, 'rm -rf', 'Bash(rm -rf *)', false);
test(rewrites, 'Write(/etc/hosts)', 'Edit(//etc/hosts)', true);
test(rewrites, 'Write(/private/**)', 'Edit(/private/**)', true);
test(rewrites, 'Read($HOME/.ssh/**)', 'Read(~/.ssh/**)', true);
test(rewrites, 'WebFetch(https://a.invalid/*)', 'WebFetch(domain:a.invalid)', true);
test(rewrites, 'WebFetch(https://a.invalid/admin)', 'WebFetch(domain:a.invalid)', false);
test(rewrites, 'Bash(git push:* --force)', 'Bash(git push * --force)', true);

test('a sound rule has no rewrite', (t) => {
  for (const text of ['Bash(git push:*)', 'Read(./.env)', 'Write', 'mcp__a__b']) t.deepEqual(rewritesOf(text, []), []);
});

test('a compound command can also be stopped by the part that names a program', (t) => {
  t.deepEqual(rewritesOf('Bash(*|perl*)', []).at(-1).texts, ['Bash(perl*)']);
});
