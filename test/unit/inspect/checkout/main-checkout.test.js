import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../../helpers/files.js';
import { entriesOf, git, lay, repository, textOf } from '../../../helpers/inspect/checkouts.js';

const open = (folder, options = {}) => openCheckout(folder, options);
const local = '.claude/settings.local.json';

test("a worktree takes its main checkout's local settings, and the folders that it has none of", (t) => {
  const main = repository(t, { '.gitignore': '.claude\n' });
  const worktree = path.join(main, '../linked');
  git(main, 'worktree', 'add', worktree);
  lay(main, { [local]: 'main', '.claude/skills/a/SKILL.md': 'a', '.claude/agents/b.md': '' });
  lay(worktree, { [local]: 'own', '.claude/agents/c.md': '' });
  for (const checkout of [open(worktree), open(worktree, { ref: 'HEAD' })]) {
    t.deepEqual(entriesOf(checkout), ['!.claude/agents/c.md', `!${local}`, '!.claude/skills/a/SKILL.md', '.gitignore']);
    t.deepEqual([textOf(checkout, local), textOf(checkout, '.claude/skills/a/SKILL.md')], ['main', 'a']);
    t.regex(checkout.notChecked.join(), /worktree's own settings.*settings\.local\.json/);
  }
  const pretender = folderWith(t, { '.git': fs.readFileSync(`${worktree}/.git`) });
  t.deepEqual(entriesOf(open(pretender)), []);
});
