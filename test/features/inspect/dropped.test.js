import fs from 'node:fs';
import test from 'ava';
import { project } from '../../helpers/cli.js';
import { writeFiles } from '../../helpers/files.js';

const file = '.claude/settings.json';
const mended = `{
  "statusLine": {"type": "command", "command": "true"},
  "cleanupPeriodDays": 10,
  "allowManagedHooksOnly": true,
  "enabledMcpjsonServers": ["gone"],
  "permissions": {
    "alow": [],
    "deny": ["Write(./token.txt)", "bash(rm:*)"]
  },
  "hooks": {
    "PreToolUse": [
      {"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]},
      {"matcher": "edit", "hooks": [{"type": "command", "command": "./gone.sh"}]}
    ],
    "PostToolUs": []
  }
}
`;
const broken = mended
  .replace('{"type": "command", "command": "true"}', '{"type": "static"}')
  .replace(': 10,', ': "ten", // Days.')
  .replace('"hooks": [{"type": "command", "command": "true"}]', '"pattern": "rm", "command": "true"')
  .replace('[]\n', '[],\n');

const inspect = (user, ...flags) => user.json(['inspect', '--on', '2.1.358', ...flags], 1);

test.serial(
  'the findings before a dropped file is mended are those after it, and each fault that drops it',
  async (t) => {
    const before = await inspect(project(t, { [file]: broken }));
    const after = await inspect(project(t, { [file]: mended }));
    t.deepEqual(
      before.findings.slice(0, 4).map(({ code, line }) => `${code} ${line}`),
      ['settings-dropped 2', 'settings-dropped 3', 'settings-dropped 3', 'settings-dropped 12'],
    );
    t.true(after.findings.length >= 8);
    t.deepEqual(before.findings.slice(4), after.findings);
    t.like(
      before.items.filter(({ kind }) => kind === 'hook'),
      [{ state: 'ignored', reason: `${file} is ignored whole.` }],
    );
  },
);

test.serial(
  'a command that only a mend would make of a bad value is not run, since consent did not list it',
  async (t) => {
    const user = project(t);
    const touch = (name) => `touch ${user.path(name)}`;
    const hooks = {
      SessionStart: [{ hooks: [{ type: 'command', command: touch('listed') }] }],
      PreToolUse: [{ command: touch('unlisted') }],
    };
    writeFiles(user.folder, { [file]: JSON.stringify({ hooks }) });
    t.like((await inspect(user, '--trust')).findings, [{ code: 'settings-dropped' }]);
    t.deepEqual(
      ['listed', 'unlisted'].map((name) => fs.existsSync(user.path(name))),
      [true, false],
    );
  },
);
