import test from 'ava';
import { project } from '../helpers/cli.js';
import { testWarningsOn } from '../helpers/inspect/copilot-mistakes.js';

// These need the two oldest releases of Copilot CLI that probe supports.

testWarningsOn('1.0.78');

test.serial('history runs from the oldest release, whose steps end as on the newest', async (t) => {
  const basics = {
    flags: { 'deny-tool': 'shell(rm)' },
    files: { 'workspace/.github/skills/notes/SKILL.md': '---\nname: notes\ndescription: Keeps notes.\n---\nBody.\n' },
    script: [
      { skill: 'notes', expect: 'ok' },
      { skill: 'absent', expect: 'refused' },
      { bash: 'rm absent.txt', expect: 'denied-by-rule' },
      { bash: 'mkdir made', expect: 'not-approved' },
      { bash: 'cat absent.txt', expect: 'failed' },
    ],
    expect: { 'skills.described': { includes: 'notes' }, warnings: [] },
  };
  const { json } = project(t, { 'matrix.yaml': { harness: 'copilot', rows: { basics } } });
  const history = await json(['history', 'matrix.yaml', '--from', '1.0.78', '--to', '1.0.79']);
  t.deepEqual([history.changes, history.untestable, history.tried.toSorted()], [[], [], ['1.0.78', '1.0.79']]);
  const { cells } = await json(['run', '--resume', '--on', '1.0.78,1.0.79']);
  t.deepEqual(
    cells.map(({ status }) => status),
    ['ok', 'ok'],
  );
});
