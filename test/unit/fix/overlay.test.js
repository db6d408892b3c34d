import test from 'ava';
import { overlay } from '#src/fix/overlay.js';
import { filesUnder, readText } from '#src/harness/subject.js';
import { folderWith } from '../../helpers/files.js';
import { git, repository } from '../../helpers/inspect/checkouts.js';

import { change, move, open, stageAll } from './staging.js';

test('the copy has the draft under every name, and the folder stays as it is', (t) => {
  const dir = repository(t, {
    'skills/n/skill.md': 'old',
    'skills/n/x.txt': 'x',
    'skills/m.md': 'm',
    '.claude/skills': { link: '../skills' },
  });
  const folder = open(dir);
  const [from, to] = ['.claude/skills/n/skill.md', '.claude/skills/n/SKILL.md'];
  const { draft } = stageAll(folder, [change(from), move(from, to)], move('skills/m.md', 'skills/m/SKILL.md'));
  const { subject } = overlay(folder, draft, folderWith(t));
  const files = ['m/SKILL.md', 'n/SKILL.md', 'n/x.txt'].map((file) => `.claude/skills/${file}`);
  t.deepEqual(
    [subject.files.filter((file) => file.startsWith('.claude/')), filesUnder(subject, '.claude/skills')],
    [files, files],
  );
  t.deepEqual([readText(subject, to), subject.locate(from), git(dir, 'status', '--porcelain')], ['new', undefined, '']);
});
