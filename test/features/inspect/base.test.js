import test from 'ava';
import { project } from '../../helpers/cli.js';
import { writeFiles } from '../../helpers/files.js';
import { commit, git } from '../../helpers/inspect/checkouts.js';

test('a branch whose settings are dropped loses its rules, also where it ignores that finding', async (t) => {
  const permissions = { deny: ['Read(./.env)'] };
  const { folder, json } = project(t, { '.claude/settings.json': { permissions } });
  git(folder, 'init');
  commit(folder);
  writeFiles(folder, {
    '.claude/settings.json': { permissions, statusLine: { show: true } },
    '.probe.yaml': 'ignore:\n  - code: settings-dropped\n',
  });
  const { base } = await json(['inspect', '--on', '2.1.358', '--base', 'HEAD']);
  t.like(base.policy, [
    { effect: 'loosens', name: 'Read(./.env)', from: 'deny', to: null, isFileDropped: true },
    { effect: 'loosens', name: 'ignore: settings-dropped', file: '.probe.yaml', line: 2 },
  ]);
});
