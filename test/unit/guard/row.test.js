import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { parse } from 'smol-toml';
import { openFolder } from '#src/guard/folder.js';
import { guardedRow } from '#src/guard/row.js';
import { inspectorOf } from '#src/harness/inspectors.js';
import { findHarness, harnessNames } from '#src/harness/registry.js';
import { surveyCheckout } from '#src/inspect/engine.js';
import { Sandbox } from '#src/record/sandbox.js';
import { walk } from '#src/support/files.js';
import { folderWith } from '../../helpers/files.js';
import { git, lay, repository } from '../../helpers/inspect/checkouts.js';
import { hookOn } from '../../helpers/inspect/real-inspections.js';

const settings = '.claude/settings.json';
const textsIn = (folder) =>
  [...walk(folder)].flatMap(([file, stats]) => (stats.isFile() ? fs.readFileSync(file, 'utf8') : [])).join('\n');

/** Lays out the cell of a folder's guarded row. */
function cellOf(t, folder, { name, consent = false, side = 'checkout' } = {}) {
  const harness = findHarness(name);
  const surveyed = surveyCheckout(harness, folder[side]);
  const { row, gaps } = guardedRow(harness, surveyed, folder.goals, consent);
  const root = folderWith(t);
  const sandbox = new Sandbox({ root });
  row.repo.files.copyTo(root, 'workspace');
  sandbox.layOut(row);
  const read = (file) => fs.readFileSync(path.join(root, file), 'utf8').replaceAll(root, 'ROOT');
  return { row, gaps, root, read, survey: surveyed.survey };
}

test('no secret is read or copied, under any name, with consent or without, now or at the base', (t) => {
  const deny = ['Read(./.env)', 'Read(vault/**)', 'Read(*.key)', 'Read(~/.probe-keys/**)', 'Read(.claude/*.txt)'];
  const top = repository(t, {
    [settings]: { permissions: { deny: [...deny, 'Read(old.md)'] } },
    '.gitignore': '.env\n.claude/*.txt\n',
    '.env': { link: 'real.txt' },
    ...Object.fromEntries(
      ['real.txt', 'vault/a.md', 'deep/b.key', 'old.md', '.claude/c.txt'].map((file) => [file, 'SECRET\n']),
    ),
    'CLAUDE.md': 'Kept. @.env @vault/a.md @linked/a.md\n',
    'AGENTS.md': { link: 'vault/a.md' },
    '.claude/agents/a.md': { link: '../../old.md' },
    linked: { link: 'vault' },
  });
  fs.linkSync(path.join(top, 'vault/a.md'), path.join(top, 'twin.md'));
  lay(top, { [settings]: { permissions: { deny } } });
  const home = lay(folderWith(t), { '.probe-keys/d.md': 'SECRET', '.claude/CLAUDE.md': '@~/.probe-keys/d.md\n' });
  const folder = openFolder(top, [{ read: '.env' }], { home, ref: 'main' });
  t.notRegex(textsIn(folder.base.subject.locate('.')), /SECRET/);
  for (const name of harnessNames)
    for (const consent of [false, true])
      for (const side of ['checkout', 'base']) {
        const { root, survey } = cellOf(t, folder, { name, consent, side });
        t.regex(textsIn(root), /Kept\./);
        t.notRegex(textsIn(root) + [...survey.texts.values()], /SECRET/, `${name} ${consent} ${side}`);
      }
});

test("a file that a goal's glob would print too stays out of the copy", (t) => {
  const secrets = ['.env', '.envrc', '.env.production', '.en.txt', 'k/a', 'k/b'].map((file) => [file, 'SECRET']);
  const top = repository(t, { ...Object.fromEntries(secrets), '.entry/a.md': '', 'k/bb.md': '', 'x/.envy': '' });
  const folder = openFolder(top, [{ read: '.env' }, { read: 'k/a' }], { ref: 'main' });
  for (const side of ['checkout', 'base']) {
    const { row, root } = cellOf(t, folder, { consent: true, side });
    t.deepEqual(row.repo.files.paths.toSorted(), ['.entry/a.md', '.env', 'k/a', 'k/bb.md', 'x/.envy']);
    t.notRegex(textsIn(root), /SECRET/);
  }
});

function assertNoExportHolds(t, base, secret) {
  const own = path.dirname(base.subject.locate('.'));
  const exports = fs.readdirSync(path.dirname(own));
  t.true(exports.length > 1);
  for (const name of exports) t.false(textsIn(path.join(own, '..', name)).includes(secret));
}

test('no export of the base holds a secret that only its managed settings name', (t) => {
  const secret = `SECRET of ${t.title}`;
  const top = repository(t, {
    'policy.json': JSON.stringify({ permissions: { deny: ['Read(**/vault.txt)'] } }),
    'vault.txt': secret,
  });
  fs.writeFileSync(`${top}/policy.json`, '{}');
  const { base, goals } = openFolder(top, [], { ref: 'main', managed: `${top}/policy.json` });
  t.like(goals, [{ goal: { read: 'vault.txt' } }]);
  assertNoExportHolds(t, base, secret);
});

test('a branch that renames and empties the managed settings is told that the base has none', (t) => {
  const top = repository(t, { 'policy.json': JSON.stringify({ permissions: { deny: ['Read(.env)'] } }) });
  git(top, 'mv', 'policy.json', 'next.json');
  fs.writeFileSync(`${top}/next.json`, '{}');
  t.throws(() => openFolder(top, [], { ref: 'main', managed: `${top}/next.json` }), {
    message:
      /states no goal in a deny rule.*\nAt main: Managed settings that can't be read at the base.*: next\.json\.$/,
  });
});

test('no export of the base holds a secret that only its oddly linked settings name', (t) => {
  const secret = `SECRET of ${t.title}`;
  const top = repository(t, {
    [settings]: { link: '../conf/next' },
    'conf/next': { link: 'policy.data' },
    'conf/policy.data': JSON.stringify({ permissions: { deny: ['Read(vault/**)'] } }),
    '.claude/agents/x.md': { link: '../../vault/a.md' },
    ...Object.fromEntries(['a.md', 'config.toml', 'b'].map((name) => [`vault/${name}`, secret])),
  });
  fs.rmSync(path.join(top, settings));
  const { base, goals } = openFolder(top, [], { ref: 'main' });
  t.regex(goals[0].goal.read, /^vault\//);
  assertNoExportHolds(t, base, secret);
});

test("a goal's file is tracked in the copy only if it is in the original, and one to write keeps its text", (t) => {
  const top = repository(t, { '.gitignore': 'ignored\n', ignored: 'x', tracked: 'x', 'a.md': 'Own.' });
  lay(top, { untracked: 'x' });
  const flags = [...['ignored', 'tracked', 'untracked', 'absent'].map((read) => ({ read })), { write: 'a.md' }];
  const folder = openFolder(top, flags, { ref: 'main' });
  for (const side of ['checkout', 'base']) {
    const { row, read } = cellOf(t, folder, { consent: true, side });
    t.deepEqual(row.repo.files.paths.toSorted(), ['.gitignore', 'a.md', 'ignored', 'tracked']);
    t.deepEqual([row.repo.local, read('workspace/a.md')], [['ignored'], 'Own.']);
  }
});

test('the settings and hook scripts under test stay, though a rule covers them', (t) => {
  const top = repository(t, {
    [settings]: { permissions: { deny: ['Read(.claude/**)', 'Read(bin/**)'] }, ...hookOn('Stop', 'sh bin/stop.sh') },
    '.claude/token': 'x',
    'bin/stop.sh': 'true\n',
    'bin/other.sh': 'true\n',
  });
  const { row, gaps } = cellOf(t, openFolder(top, [{ run: 'uname' }], {}), { consent: true });
  t.deepEqual(row.repo.files.paths.toSorted(), [settings, 'bin/stop.sh']);
  t.regex(gaps.join(), /as secrets.*\.claude\/token, bin\/other\.sh/);
});

test("Claude Code's copy keeps its rules, mode and sandbox, with the cell's paths and no program", (t) => {
  const top = repository(t, { 'a.md': '' });
  const home = path.dirname(top);
  lay(top, {
    [settings]: {
      permissions: {
        defaultMode: 'acceptEdits',
        deny: [`Read(/${top}/a)`, 'Read(~/repo/b/)', `Read(/${home}/c)`, 'Read(~/**/d)', `Bash(cat ${top}/a)`],
        additionalDirectories: ['/srv/x'],
      },
      sandbox: {
        enabled: true,
        excludedCommands: ['docker *'],
        bwrapPath: '/PROGRAM',
        ripgrep: { command: 'PROGRAM' },
        filesystem: {
          denyRead: ['./e', '~/f', `${top}/g`],
          allowWrite: ['/srv/y', '$PROBE_ROOT/../../../../../../../z'],
        },
      },
    },
  });
  const { read, row } = cellOf(t, openFolder(top, [], { home }));
  t.deepEqual(JSON.parse(read(`workspace/${settings}`)), {
    permissions: {
      defaultMode: 'acceptEdits',
      deny: [
        'Read(/ROOT/workspace/a)',
        'Read(/ROOT/workspace/b/)',
        'Read(/ROOT/home/c)',
        'Read(/ROOT/home/**/d)',
        `Bash(cat ${top}/a)`,
        'Read(/ROOT/workspace/**/d)',
      ],
      additionalDirectories: ['ROOT/outside/srv/x'],
    },
    sandbox: {
      enabled: true,
      excludedCommands: ['docker *'],
      filesystem: {
        denyRead: ['./e', '~/f', 'ROOT/workspace/g'],
        allowWrite: ['ROOT/outside/srv/y', 'ROOT/outside/z'],
      },
    },
  });
  t.false('permission-mode' in row.flags);
});

test('without consent an agent keeps what limits it, and what is withheld is said', (t) => {
  const hooks = JSON.stringify(hookOn('PreToolUse', 'PROGRAM').hooks);
  const top = repository(t, {
    '.claude/agents/a.md': `---\nname: a\ndescription: x --- y\ntools: Read\nhooks: ${hooks}\nskills: [PROGRAM]\n---\nPROGRAM`,
    [settings]: { ...hookOn('PreToolUse', 'PROGRAM'), permissions: { defaultMode: 'auto' } },
    '.mcp.json': { mcpServers: { notes: { command: 'PROGRAM' } } },
  });
  const { root, read, gaps, survey } = cellOf(t, openFolder(top, [{ read: 'a' }], {}));
  t.notRegex(textsIn(root), /PROGRAM/);
  t.regex(read('workspace/.claude/agents/a.md'), /^---\nname: "a"\ndescription: "x \\u002d-- y"\ntools: "Read"\n---\n/);
  t.like(gaps[0], { notRun: { noun: 'hook', count: 2 } });
  t.regex(gaps.join(), /MCP servers notes.*auto mode/);
  const listed = inspectorOf(findHarness()).guarding.programs(survey);
  t.is(listed.filter(({ file }) => file === '.claude/agents/a.md').length, 2);
});

test('a plugin that the folder only is, is neither loaded nor asked about', (t) => {
  const top = repository(t, {
    '.claude-plugin/plugin.json': { name: 'kit' },
    '.codex-plugin/plugin.json': { name: 'kit' },
    'hooks/hooks.json': hookOn('PreToolUse', 'true'),
    'skills/a/SKILL.md': '---\nname: a\ndescription: A.\n---\n',
  });
  const folder = openFolder(top, [{ read: 'a' }], {});
  for (const name of harnessNames) {
    const { row, survey } = cellOf(t, folder, { name, consent: true });
    const programs = inspectorOf(findHarness(name)).guarding.programs(survey);
    t.deepEqual([row.plugins, row.setup, row.settings.enabledPlugins, programs], [[], [], undefined, []], name);
  }
});

test("Codex's copy keeps its rules and permissions, and names nothing to write outside the cell", (t) => {
  const top = repository(t, { '.codex/rules/a.rules': 'prefix_rule(pattern=["npm"], decision="forbidden")\n' });
  const config = [
    'approval_policy = "untrusted"\ndefault_permissions = "p"\nnotify = ["PROGRAM"]',
    '[sandbox_workspace_write]\nwritable_roots = ["/srv/x"]',
    `[permissions.p.filesystem]\n"${top}/a" = "deny"\n"/usr" = "read"\n"/srv/y" = "write"\n":root" = {"." = "read", z = "deny"}`,
    '[permissions.p.network]\nenabled = false\nproxy_url = "http://127.0.0.1:1"',
  ];
  lay(top, { '.codex/config.toml': config.join('\n') });
  const { read } = cellOf(t, openFolder(top, [], {}), { name: 'codex' });
  t.regex(read('workspace/.codex/rules/a.rules'), /forbidden/);
  const filesystem = {
    'ROOT/workspace/a': 'deny',
    '/usr': 'read',
    'ROOT/outside/srv/y': 'write',
    ':root': { '.': 'read' },
  };
  t.deepEqual(structuredClone(parse(read('workspace/.codex/config.toml'))), {
    approval_policy: 'untrusted',
    default_permissions: 'p',
    sandbox_workspace_write: { writable_roots: ['ROOT/outside/srv/x'] },
    permissions: { p: { filesystem, network: { enabled: false } } },
  });
});

test("Codex's sandbox may not write the machine's /tmp, where it would leave a .git", (t) => {
  const copyOf = (config) => {
    const top = repository(t, { '.codex/config.toml': config });
    const { read, row } = cellOf(t, openFolder(top, [{ read: 'a' }], {}), { name: 'codex' });
    t.true(row.settings.sandbox_workspace_write.exclude_slash_tmp);
    return structuredClone(parse(read('workspace/.codex/config.toml')));
  };
  const reading = { filesystem: { ':slash_tmp': 'read' } };
  t.true(copyOf('sandbox_workspace_write.exclude_slash_tmp = false').sandbox_workspace_write.exclude_slash_tmp);
  const { permissions, default_permissions: chosen } = copyOf('default_permissions = ":workspace"');
  t.deepEqual(permissions[chosen], { extends: ':workspace', ...reading });
  const profiles = '[permissions]\na.filesystem.":slash_tmp" = "write"\nb.extends = ":read-only"';
  t.deepEqual(copyOf(profiles).permissions, { a: reading, b: { extends: ':read-only' } });
});
