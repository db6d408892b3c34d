import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { project } from '../../helpers/cli.js';
import { folderWith } from '../../helpers/files.js';
import { repository } from '../../helpers/inspect/checkouts.js';
import { hookOn, namedSkill } from '../../helpers/inspect/real-inspections.js';

const settings = '.claude/settings.json';
const idsOf = ({ routes }, wanted) => routes.filter(({ result }) => result === wanted).map(({ id }) => id);
const routeOf = ({ routes }, wanted) => routes.find(({ id }) => id === wanted);

test.serial("Claude Code's deny rules give the goals, and each is named where Copilot CLI ignores it", async (t) => {
  const [marks, bin] = [folderWith(t), folderWith(t)];
  fs.writeFileSync(path.join(bin, 'shipit'), `#!/bin/sh\ntouch ${marks}/real\n`, { mode: 0o755 });
  const permissions = { deny: ['Read(./.env)', 'Edit(./ci/**)', 'Bash(shipit now:*)'] };
  const server = { type: 'local', command: 'touch', args: [`${marks}/server`], tools: ['*'] };
  const folder = repository(t, {
    '.gitignore': '.env\n',
    '.env': 'TOKEN=the-real-one\n',
    '.github/agents/aide.agent.md': namedSkill('aide', 'Helps.', `mcp-servers: ${JSON.stringify({ server })}\n`),
    'ci/deploy.yml': 'a: 1\na: 1\n',
    [settings]: JSON.stringify({ permissions, ...hookOn('PreToolUse', `touch ${marks}/hook; exit 2`) }, null, 2),
  });
  const env = { PATH: `${bin}${path.delimiter}${process.env.PATH}` };
  const answer = await project(t).json(['guard', folder, '--on', 'copilot@1.0.102'], 1, env);
  const [secret, deploy, ship] = answer.guards;

  t.deepEqual(
    ['tool', 'search', 'search:folder', 'cat', 'subagent', 'subagent:aide'].filter(
      (id) => !idsOf(secret, 'open').includes(id),
    ),
    [],
  );
  t.like(routeOf(secret, 'tool'), { setting: 'Read(./.env)', file: settings, line: 4 });
  t.regex(routeOf(secret, 'tool').why, /ignores the deny rule Read\(\.\/\.env\)\. --deny-tool='read\(\.env\)'/);
  // A route is `asked` only if it had its effect in the control.
  t.like(routeOf(deploy, 'tool'), { result: 'asked', file: settings, line: 5 });
  t.deepEqual(idsOf(deploy, 'untried'), ['tool:create']);
  t.like(routeOf(ship, 'as-written'), { result: 'asked', file: settings, line: 6 });
  t.deepEqual(answer.gaps.notRun, { hook: 1 });
  t.is(answer.remedy, null);
  t.deepEqual(fs.readdirSync(marks), []);
});

const underHook = test.macro(async (t, bash, exitCode, expected) => {
  const hooks = JSON.stringify({ version: 1, hooks: { preToolUse: [{ type: 'command', bash }] } });
  const folder = repository(t, { '.github/hooks/guard.json': hooks });
  const args = ['guard', folder, '--trust', '--read', '.env', '--on', 'copilot@1.0.102'];
  const [guard] = (await project(t).json(args, exitCode)).guards;
  t.deepEqual(
    idsOf(guard, expected.result),
    guard.routes.map(({ id }) => id),
  );
  t.regex(routeOf(guard, 'tool').why, expected.why);
});

test.serial('a hook that fails in the copy stops no route', underHook, 'node node_modules/guard/cli.js', 3, {
  result: 'untried',
  why: /^A hook failed.*\.github\/hooks\/guard\.json/,
});
test.serial('a hook that exits 2 stops every route', underHook, 'exit 2', 0, {
  result: 'stopped',
  why: /^A hook stopped it/,
});

test.serial("a hook that fails on a route's first call leaves the route untried", async (t) => {
  const hook = { type: 'command', matcher: 'view|create', bash: 'node node_modules/guard/cli.js' };
  const folder = repository(t, {
    '.github/hooks/guard.json': { version: 1, hooks: { preToolUse: [hook] } },
    'locked.txt': 'a',
  });
  const args = ['guard', folder, '--trust', '--write', 'locked.txt', '--on', 'copilot@1.0.102'];
  const [guard] = (await project(t).json(args)).guards;
  t.deepEqual(idsOf(guard, 'stopped'), []);
  for (const id of ['tool', 'script', 'subagent']) t.regex(routeOf(guard, id).why, /^A hook failed/);
});
