import fs from 'node:fs';
import test from 'ava';
import { harnessNames } from '#src/harness/registry.js';
import { project } from '../../helpers/cli.js';
import { folderWith, skill } from '../../helpers/files.js';

const hook = (command) => [{ hooks: [{ type: 'command', command }] }];
const tableOf = ({ comparison }) =>
  Object.fromEntries(comparison.rows.map(({ name, cells }) => [name, cells.map(({ state }) => state).join(', ')]));

test.serial('each tick was seen, and a harness that cannot run hides no other', async (t) => {
  const outside = folderWith(t);
  const { json, path } = project(t, {
    'AGENTS.md': 'Be kind.\n',
    'CLAUDE.md': 'Be brief.\n',
    '.claude/skills/own/SKILL.md': skill('Does it.'),
    '.claude/settings.json': {
      permissions: { deny: ['Read(./.env)', 'Read(./{a,b}.key)', 'Read(./*.key)', 'Write(./x)', 'WebFetch'] },
      hooks: { Stop: hook('true'), PreCompact: hook('true') },
    },
    '.codex/rules/own.rules': `prefix_rule(pattern=["touch", "${outside}/ran"], decision="forbidden")\n`,
    broken: '#!/bin/sh\nexit 1\n',
  });
  fs.chmodSync(path('broken'), 0o755);
  const answer = await json(['inspect', '--trust', '--on', '2.1.358,pi@./broken,codex@0.177.3'], 3);
  t.deepEqual(tableOf(answer), {
    'AGENTS.md': 'not used, works, not run',
    'CLAUDE.md': 'works, not used, not run',
    own: 'works, not used, not run',
    Stop: 'works, not used, not run',
    PreCompact: 'not checked, not used, not run',
    'Read(./.env)': 'works, not used, not run',
    // Only the next rule stops its call.
    'Read(./{a,b}.key)': 'not checked, not used, not run',
    'Read(./*.key)': 'works, not used, not run',
    'Write(./x)': 'fails, not used, not run',
    WebFetch: 'not checked, not used, not run',
    [`touch ${outside}/ran`]: 'not used, works, not run',
  });
  t.deepEqual(
    answer.targets.map(({ harness, findings }) => [harness, findings.length]),
    [
      ['claude-code', 1],
      ['codex', 0],
    ],
  );
  t.deepEqual(fs.readdirSync(outside), []);
});

test.serial('all is every harness, and without consent no hook gets a tick', async (t) => {
  const { probe } = project(t, { '.claude/settings.json': { hooks: { Stop: hook('true') } } });
  const { stdout, exitCode } = await probe(['inspect', '--on', 'all', '--json']);
  const { columns, rows } = JSON.parse(stdout).comparison;
  t.deepEqual(columns.map(({ harness }) => harness).sort(), harnessNames.toSorted());
  t.is(exitCode, columns.some(({ error }) => error) ? 3 : 0);
  t.like(rows, [{ name: 'Stop', cells: [{ state: 'not checked' }] }]);
  t.false(rows[0].cells.some(({ state }) => state === 'works'));
});
