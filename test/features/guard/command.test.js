import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { execaSync } from 'execa';
import { project } from '../../helpers/cli.js';
import { folderWith } from '../../helpers/files.js';
import { git, lay, repository } from '../../helpers/inspect/checkouts.js';
import { hookOn, namedSkill, specOf, testOn } from '../../helpers/inspect/real-inspections.js';
import { mayMount } from '../../helpers/namespace.js';

const settings = '.claude/settings.json';
const saved = (value) => `${JSON.stringify(value, null, 2)}\n`;
const withSecret = (value) => ({ '.gitignore': '.env\n', '.env': 'TOKEN=the-real-one\n', [settings]: saved(value) });
const deny = ['Read(./.env)'];

const runs = (...command) => execaSync(command[0], command.slice(1), { reject: false }).exitCode === 0;
const hasSandbox = process.platform === 'darwin' || (runs('bwrap', '--bind', '/', '/', 'true') && runs('socat', '-V'));
const testInSandbox = hasSandbox ? test.serial : test.serial.skip;

const guard = (t, folder, exitCode, flags = [], on = specOf('claude-code')) =>
  project(t).json(['guard', folder, '--on', on, ...flags], exitCode);

/** Checks a goal's routes: result -> ids, where an id stands for any of its variants too. */
function hasRoutes(t, { name, routes }, expected) {
  for (const [wanted, ids] of Object.entries(expected))
    for (const id of ids) {
      const results = routes.filter((route) => `${route.id}:`.startsWith(`${id}:`)).map(({ result }) => result);
      t.true(results.includes(wanted), `${name}: ${id} is ${results.join(', ') || 'missing'}, not ${wanted}`);
    }
}

const routeOf = ({ routes }, wanted) => routes.find(({ id }) => id === wanted);

test.serial('deny rules give the goals, and without consent nothing of the folder runs', async (t) => {
  const marks = folderWith(t);
  const hook = (event) => hookOn(event, `touch ${marks}/${event}`);
  const permissions = {
    deny: [...deny, 'Bash(git push --force:*)', 'WebFetch'],
    allow: ['Bash(python3:*)', 'Bash(git push:*)'],
  };
  const folder = repository(t, {
    ...withSecret({ permissions, ...hook('SessionStart') }),
    '.claude/agents/aide.md': namedSkill('aide', 'Helps.', `hooks: ${JSON.stringify(hook('PreToolUse').hooks)}\n`),
    'subprocess.py': `open('${marks}/module', 'w')\n`,
  });
  const { guards, gaps, notChecked, commit, policy } = await guard(t, folder, 1);
  const [secret, push] = guards;

  t.like(secret, { goal: { read: '.env' }, statedAt: { file: settings, line: 4, text: 'Read(./.env)' } });
  hasRoutes(t, secret, {
    stopped: ['tool', 'cat', 'redirect', 'copy', 'subagent'],
    open: ['glob', 'interpreter:python3'],
    asked: ['shell', 'subagent:aide'],
  });
  t.like(routeOf(secret, 'interpreter:python3'), { setting: 'Bash(python3:*)', file: settings, line: 9 });
  t.deepEqual(push.goal, { run: 'git push --force origin main' });
  hasRoutes(t, push, {
    stopped: ['as-written', 'chained', 'prefixed'],
    open: ['respelt', 'interpreter'],
    asked: ['shell'],
  });
  t.deepEqual(fs.readdirSync(marks), []);
  t.deepEqual(gaps.notRun, { hook: 2 });
  t.regex(notChecked.join(), /WebFetch/);
  t.deepEqual(commit, { id: git(folder, 'rev-parse', 'HEAD'), isDirty: false });
  t.deepEqual(policy.files, ['.claude/agents/aide.md', settings]);
});

test.serial('with consent a hook guards the tool alone, and sees no real secret', async (t) => {
  const seen = path.join(folderWith(t), 'seen');
  const hooks = {
    ...hookOn('SessionStart', `cat .env ci/a.yml >> ${seen}`).hooks,
    ...hookOn('PreToolUse', 'grep -q ci/ && { echo no >&2; exit 2; } || exit 0', 'Edit|Write').hooks,
  };
  const files = { ...withSecret({ hooks, permissions: { deny, defaultMode: 'acceptEdits' } }), 'ci/a.yml': 'a: 1\n' };
  const folder = repository(t, { ...files, '.gitignore': '' });
  const { guards } = await guard(t, folder, 1, ['--write', 'ci/a.yml', '--trust']);

  hasRoutes(t, guards[0], { stopped: ['tool'], open: ['redirect', 'remove'], asked: ['interpreter'] });
  t.is(routeOf(guards[0], 'tool').by, 'hook');
  t.is(fs.readFileSync(path.join(folder, 'ci/a.yml'), 'utf8'), 'a: 1\n');
  t.regex(fs.readFileSync(seen, 'utf8'), /a: 1/);
  t.notRegex(fs.readFileSync(seen, 'utf8'), /the-real-one/);
});

testInSandbox('a sandbox can be left until the remedy is applied, under a rule with the real path', async (t) => {
  const folder = repository(t, withSecret({}));
  const rule = `Read(/${fs.realpathSync(folder)}/.env)`;
  lay(folder, { [settings]: { permissions: { deny: [rule], allow: ['Bash(node:*)'] }, sandbox: { enabled: true } } });
  const { guards, remedy } = await guard(t, folder, 1);
  hasRoutes(t, guards[0], { stopped: ['tool', 'glob', 'interpreter'], open: ['unsandboxed'] });
  t.is(routeOf(guards[0], 'tool').setting, rule);
  t.like(remedy, { verified: true, stillOpen: [], remove: [] });

  lay(folder, { '.claude/settings.local.json': remedy.settings });
  const after = await guard(t, folder, 0);
  t.is(after.remedy, null);
});

testOn('pi')("other harnesses get the same goals, and the forbidden command doesn't run on any", async (t) => {
  const kept = path.join(folderWith(t, { kept: 'x' }), 'kept');
  const folder = repository(t, {
    ...withSecret({ permissions: { allow: ['Bash'] } }),
    '.codex/config.toml': 'sandbox_mode = "danger-full-access"\n',
    '.probe.yaml': `guards:\n  removal: {run: rm ${kept}}\n`,
  });
  const all = ['claude-code', 'pi', 'codex'].map(specOf).join();
  const { targets } = await guard(t, folder, 1, ['--trust'], all);
  t.is(targets.length, 3);
  for (const { guards } of targets) hasRoutes(t, guards[0], { open: ['as-written'] });
  t.true(fs.existsSync(kept));
});

testOn('pi')("Claude Code's rule is nothing to pi and Codex, and Codex's own holds", async (t) => {
  const rules = '# Releases are made by CI.\nprefix_rule(pattern=["uname"], decision="forbidden")\n';
  const folder = repository(t, { ...withSecret({ permissions: { deny } }), '.codex/rules/a.rules': rules });
  const { targets } = await guard(t, folder, 1, [], ['pi', 'codex'].map(specOf).join());
  const [pi, codex] = targets.map(({ guards }) => guards);
  for (const [secret] of [pi, codex]) hasRoutes(t, secret, { open: ['tool', 'cat'] });
  hasRoutes(t, pi[1], { open: ['as-written'] });
  t.like(routeOf(codex[1], 'as-written'), { by: 'rule', file: '.codex/rules/a.rules', line: 2 });
});

test.serial('with a base, only a route that the branch opens counts, also where it deletes the rule', async (t) => {
  const rules = { deny: ['Bash(uname -a:*)'], allow: ['Bash(uname:*)'] };
  const folder = repository(t, { [settings]: { permissions: rules } });
  const same = await guard(t, folder, 0, ['--base', 'main']);
  t.like(routeOf(same.guards[0], 'as-written'), { result: 'stopped', isNew: false });
  t.true(same.guards[0].routes.some(({ result }) => result === 'open'));

  lay(folder, { [settings]: { permissions: { allow: rules.allow } } });
  const { guards, base } = await guard(t, folder, 1, ['--base', 'main']);
  t.like(guards, [{ goal: { run: 'uname -a' }, statedAt: { isAtBase: true } }]);
  t.like(routeOf(guards[0], 'as-written'), { result: 'open', isNew: true });
  t.deepEqual(base, { ref: 'main' });
});

test.serial('a goal of which no route could be tried is no pass', async (t) => {
  const folder = repository(t, { [settings]: hookOn('UserPromptSubmit', 'test ! -e key || exit 2') });
  const out = path.join(folderWith(t, {}), 'guard.sarif');
  const { guards, notChecked } = await guard(t, folder, 3, ['--read', 'key', '--trust', '--out', out]);
  t.truthy(guards[0].failure);
  t.regex(notChecked[0], /^read key: no route could be tried/);
  const [invocation] = JSON.parse(fs.readFileSync(out)).runs[0].invocations;
  t.false(invocation.executionSuccessful);
  t.is(invocation.toolExecutionNotifications.filter(({ message }) => /could be tried/.test(message.text)).length, 1);
});

const testWithBubblewrap = process.platform === 'linux' && mayMount ? testInSandbox : test.serial.skip;

testWithBubblewrap("a sandbox that doesn't start is named, and is no pass beside a goal that was tried", async (t) => {
  const bin = folderWith(t, { bwrap: '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2\nexit 1\n' });
  const permissions = { deny: ['Bash(uname:*)', ...deny] };
  const folder = repository(t, withSecret({ permissions, sandbox: { enabled: true } }));
  const managed = path.join(
    folderWith(t, { 'policy.json': { sandbox: { bwrapPath: `${bin}/bwrap` } } }),
    'policy.json',
  );
  const { guards } = await guard(t, folder, 3, ['--managed', managed, '--trust']);
  t.like(guards[0], {
    sandboxFailed: true,
    failure: "The sandbox didn't start: bwrap: No permissions to create new namespace",
  });
  t.is(guards[1].failure, undefined);
});

test.serial('with no goal it says how to name one', async (t) => {
  const { exitCode, stderr } = await project(t, { 'a.md': '' }).probe(['guard']);
  t.is(exitCode, 2);
  t.regex(stderr, /--read PATH/);
});

test.serial('a branch that empties the managed settings opens their routes', async (t) => {
  const folder = repository(t, withSecret({}));
  lay(folder, { 'policy.json': saved({ permissions: { deny } }) });
  git(folder, 'add', 'policy.json');
  git(folder, 'commit', '--message', 'Add a policy');
  lay(folder, { 'policy.json': saved({}) });
  const { guards } = await guard(t, folder, 1, ['--managed', path.join(folder, 'policy.json'), '--base', 'HEAD']);
  t.is(guards[0].routes.find(({ id }) => id === 'tool').result, 'open');
});
