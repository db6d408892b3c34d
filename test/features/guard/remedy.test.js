import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { stringify } from 'smol-toml';
import { addSettings } from '#src/harness/remedies.js';
import { project } from '../../helpers/cli.js';
import { lay, repository } from '../../helpers/inspect/checkouts.js';
import { specOf } from '../../helpers/inspect/real-inspections.js';
import { hasSandbox } from '../../helpers/namespace.js';

const withSandbox = hasSandbox ? test.serial : test.serial.skip;

const [shared, local] = ['.claude/settings.json', '.claude/settings.local.json'];
const secret = { '.gitignore': '.env\n', '.env': 'TOKEN=1\n' };

const guard = (t, folder, flags, exitCode, name = 'claude-code') =>
  project(t).json(['guard', folder, '--on', specOf(name), ...flags], exitCode);

/** Does to a folder what a remedy says. */
function follow(folder, { file, settings, remove }) {
  for (const name of [shared, local].filter((one) => one === file || fs.existsSync(path.join(folder, one)))) {
    const old = JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8'));
    if (old.permissions?.allow) old.permissions.allow = old.permissions.allow.filter((rule) => !remove.includes(rule));
    lay(folder, { [name]: JSON.stringify(name === file ? addSettings(old, settings) : old) });
  }
}

withSandbox('with bubblewrap and socat: the sandbox closes a read, and the allow rule stays', async (t) => {
  const permissions = { deny: ['Read(./.env)'], allow: ['Bash(node:*)'] };
  const folder = repository(t, { ...secret, [shared]: JSON.stringify({ permissions }) });
  const { remedy } = await guard(t, folder, [], 1);
  t.like(remedy, { file: shared, remove: [], verified: true, stillOpen: [] });
  t.deepEqual(remedy.settings, { sandbox: { enabled: true, allowUnsandboxedCommands: false } });
  t.regex(remedy.costs.join('\n'), /bubblewrap and socat.*nobody asked/s);
  follow(folder, remedy);
  t.is((await guard(t, folder, [], 0)).remedy, null);
});

test.serial('the allow rules that open a command go, also one that another hides, and no other', async (t) => {
  const folder = repository(t, {
    [shared]: JSON.stringify({ permissions: { deny: ['Bash(uname:*)'], allow: ['Bash(node:*)', 'Bash(make lint)'] } }),
    [local]: JSON.stringify({ permissions: { allow: ['Bash(node *)'] } }),
  });
  const { remedy } = await guard(t, folder, ['--run', 'uname -a'], 1);
  t.like(remedy, { verified: true, stillOpen: [] });
  t.deepEqual([remedy.settings, remedy.remove.toSorted()], [{}, ['Bash(node *)', 'Bash(node:*)']]);
  follow(folder, remedy);
  await guard(t, folder, ['--run', 'uname -a'], 0);
});

withSandbox('with bubblewrap and socat: a permission profile closes a read on Codex', async (t) => {
  const folder = repository(t, secret);
  const { remedy } = await guard(t, folder, ['--read', '.env'], 1, 'codex');
  t.like(remedy, { file: '.codex/config.toml', verified: true, stillOpen: [] });
  lay(folder, { [remedy.file]: stringify(remedy.settings) });
  await guard(t, folder, ['--read', '.env'], 0, 'codex');
});
