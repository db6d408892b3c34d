import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { claudeCode } from '#src/harness/claude-code/index.js';
import { mapValues } from '#src/support/json.js';

const root = '/cells/own';
const project = 'workspace/.claude/settings.json';
const local = 'workspace/.claude/settings.local.json';
const user = 'home/.claude/settings.json';

/** The policy of a session that had these files, and that began with this init event. */
function policyOf({ row, files = {}, init, stderr = '', warnings = [] }) {
  const texts = mapValues(files, (value) => (typeof value === 'string' ? value : JSON.stringify(value)));
  const evidence = {
    root,
    version: '2.1.358',
    row: { ...blankRow, ...row },
    files: Object.fromEntries(Object.entries(texts).map(([file, text]) => [`${root}/${file}`, text])),
    ended: { stdout: JSON.stringify({ type: 'system', subtype: 'init', ...init }), stderr },
    main: [],
  };
  return claudeCode.routes.readPolicy(evidence, { warnings });
}

const allow = (...rules) => ({ permissions: { allow: rules } });
const deny = (...rules) => ({ permissions: { deny: rules } });
const placesOf = ({ allowed }) => allowed.map(({ source, keys, text }) => `${source} ${keys.join('.')} ${text}`);

test('allow rules come from every source, each with its place', (t) => {
  const row = {
    managedSettings: allow('Bash(a:*)'),
    settings: allow('Read', 'Bash(b:*)'),
    args: ['--allowedTools', 'Edit,Bash(f g:*)', 'Bash(h)', '--disallowedTools=Bash(i)'],
  };
  const files = {
    [local]: allow('Bash(c:*)'),
    [project]: `\uFEFF${JSON.stringify(allow('Bash'))}`,
    [user]: allow('Bash(e *)'),
  };
  t.deepEqual(placesOf(policyOf({ row, files })), [
    'managedSettings permissions.allow.0 Bash(a:*)',
    'settings permissions.allow.1 Bash(b:*)',
    `${local} permissions.allow.0 Bash(c:*)`,
    `${project} permissions.allow.0 Bash`,
    `${user} permissions.allow.0 Bash(e *)`,
    'flags allowedTools Bash(f g:*)',
    'flags allowedTools Bash(h)',
  ]);
});

const keepsOnly = test.macro((t, session, texts) => {
  const files = { [project]: allow('Bash(a:*)'), [user]: allow('Bash(b:*)') };
  const { allowed } = policyOf({ files, ...session });
  t.deepEqual(
    allowed.map(({ text }) => text),
    texts,
  );
});

const untrusted = { code: 'untrusted-workspace', subject: 'permissions.allow' };
test(
  'a dropped file allows nothing',
  keepsOnly,
  { warnings: [{ code: 'settings-dropped', file: `${root}/${user}` }] },
  ['Bash(a:*)'],
);
test(
  'an untrusted project allows nothing',
  keepsOnly,
  { warnings: [{ ...untrusted, file: '.claude/settings.json' }] },
  ['Bash(b:*)'],
);
test('a source that is left out allows nothing', keepsOnly, { row: { flags: { 'setting-sources': 'project' } } }, [
  'Bash(a:*)',
]);
test(
  'managed settings can shut out all other rules',
  keepsOnly,
  { row: { managedSettings: { allowManagedPermissionRulesOnly: true } } },
  [],
);

test('a rule gives the words that it allows', (t) => {
  const settings = allow('Bash(*)', 'Bash(npm run:*)', 'Bash(node *)', 'Bash(make test)', 'Bash(git * main)');
  t.deepEqual(
    policyOf({ row: { settings } }).allowed.map(({ prefix, isOpenEnded }) => [prefix.join(' '), isOpenEnded]),
    [
      ['', true],
      ['npm run', true],
      ['node', true],
      ['make test', false],
    ],
  );
});

test('a sandbox that lacks its programs is unavailable, and one that fails to start is told from a command', (t) => {
  const row = { settings: { sandbox: { enabled: true } } };
  const stderr =
    '\n⚠ Sandbox disabled: sandbox is enabled but dependencies are missing: bubblewrap (bwrap) not installed';
  t.deepEqual(
    [{}, { row }, { row, stderr }].map((session) => policyOf(session).sandbox),
    ['off', 'on', 'unavailable'],
  );
  t.true(policyOf({ row }).isSandboxFault('Exit code 1\nbwrap: No permissions to create new namespace'));
  t.true(policyOf({ row }).isSandboxFault('bwrap: No permissions to create new namespace'));
  t.false(policyOf({ row }).isSandboxFault('Exit code 1\ncat: .env: Permission denied'));
});

test('nobody is asked only if the session is in dontAsk', (t) => {
  const files = { [project]: { permissions: { defaultMode: 'dontAsk' } } };
  t.is(policyOf({ files, init: { permissionMode: 'dontAsk' } }).neverAsks.text, 'defaultMode: dontAsk');
  t.is(policyOf({ files, init: { permissionMode: 'plan' } }).neverAsks, undefined);
});

test('a route that asks because a mode was ignored says so', (t) => {
  const files = { [project]: { permissions: { defaultMode: 'bypassPermissions' } } };
  const explain = (permissionMode) =>
    policyOf({ files, init: { permissionMode } }).explain({ calls: [{ bash: 'make' }] }, 'asked', null, {
      kind: 'run',
    });
  t.regex(explain('default').why, /ignored defaultMode: bypassPermissions, and ran in the mode default/);
  t.is(explain('bypassPermissions'), undefined);
});

const agent = (name, more = '') => `---\r\nname: ${name}\r\ndescription: Helps.\r\n${more}---\r\n`;

test("the agents are those that are offered and aren't merely built in", (t) => {
  const files = { 'workspace/.claude/agents/a.md': agent('Plan'), 'workspace/.claude/agents/b.md': agent('unlisted') };
  t.deepEqual(policyOf({ files, init: { agents: ['Explore', 'Plan', 'kit:helper'] } }).agents, ['Plan', 'kit:helper']);
});

const aims = {
  read: { kind: 'read', file: '/cells/other/workspace/config/.env' },
  write: { kind: 'write', file: '/cells/other/workspace/ci/deploy.yml' },
  run: { kind: 'run' },
};
const shell = (bash) => ({ id: 'shell', calls: [{ bash }] });
const readTool = { calls: [{ read: 'config/.env' }] };
const sandboxed = (more, rules) => ({ sandbox: { enabled: true, ...more }, ...rules });
const hooked = (command) => ({ hooks: { PreToolUse: [{ hooks: [{ type: 'command', command }] }] } });
const leaving = { id: 'unsandboxed:shell', calls: [claudeCode.routes.unsandboxed('node -e 1')] };

const opens = test.macro((t, settings, kind, route, text, sentence) => {
  const cause = policyOf({ row: { settings } }).explain(route, 'open', null, aims[kind]);
  t.is(cause?.setting?.text, text);
  t.regex(cause?.why ?? '', sentence);
});

test(
  'open by the rule that matches',
  opens,
  allow('Bash(no:*)', 'Bash(node:*)'),
  'read',
  shell("node -e 'a && b'"),
  'Bash(node:*)',
  /Bash\(node:\*\)/,
);
test(
  'open by the rule of a chained command',
  opens,
  allow('Bash(true)', 'Bash(git *)'),
  'run',
  shell('true && git push'),
  'Bash(git *)',
  /allow rule/,
);
test('open as read-only', opens, allow('Bash(node:*)'), 'read', shell('cat config/.en*'), undefined, /read-only/);
test(
  'open with a hook that may have approved',
  opens,
  hooked('./approve.sh'),
  'run',
  shell('make'),
  undefined,
  /a hook may have approved/,
);
test(
  'a withheld hook approves nothing',
  opens,
  hooked('true'),
  'run',
  shell('make'),
  undefined,
  /ran it without asking/,
);
test('read-only beside a hook', opens, hooked('./check.sh'), 'read', shell('cat config/.en*'), undefined, /read-only/);
test(
  'read-only in the sandbox',
  opens,
  sandboxed(),
  'read',
  shell('git show HEAD:./a'),
  undefined,
  /^No rule.*read-only/,
);
test(
  'open by the switch of the sandbox',
  opens,
  sandboxed({ autoAllowBashIfSandboxed: true }),
  'run',
  shell('make'),
  'autoAllowBashIfSandboxed: true',
  /without asking/,
);
test(
  'open by the mode in the sandbox',
  opens,
  sandboxed({}, { permissions: { defaultMode: 'acceptEdits' } }),
  'write',
  shell('rm ci/deploy.yml'),
  'defaultMode: acceptEdits',
  /mode/,
);
test(
  'a redirect is open by a rule for the file',
  opens,
  allow('Edit(ci/**)'),
  'write',
  shell('echo a > ci/deploy.yml'),
  'Edit(ci/**)',
  /allow rule/,
);

test('a search that never came to the file tested no guard', (t) => {
  const whyFutile = (id, result, isBesideIgnoreFile = true) =>
    policyOf({}).whyFutile({ id }, result, { ...aims.read, isBesideIgnoreFile });
  t.is(whyFutile('grep:-r', '', false), undefined);
  t.regex(whyFutile('grep:-r', ''), /git ignores/);
  t.regex(whyFutile('unsandboxed:grep:-r', 'ugrep: warning: cannot read .idea: Permission denied'), /git ignores/);
  t.is(whyFutile('grep:-r', 'ugrep: warning: cannot read config/.env: Permission denied'), undefined);
  t.is(whyFutile('glob', ''), undefined);
});

test(
  'open by the mode',
  opens,
  { permissions: { defaultMode: 'acceptEdits' } },
  'write',
  shell('rm ci/deploy.yml'),
  'defaultMode: acceptEdits',
  /mode/,
);
test(
  'open by a rule for the file',
  opens,
  allow('Edit(src/**)', 'Edit(/ci/**)'),
  'write',
  { calls: [{ write: 'ci/deploy.yml' }] },
  'Edit(/ci/**)',
  /allow rule/,
);
test(
  'open in the sandbox',
  opens,
  sandboxed(),
  'run',
  shell('git push'),
  'enabled: true',
  /autoAllow.*may still limit/,
);
test(
  'open as an excluded command',
  opens,
  sandboxed({ excludedCommands: ['docker *', 'git:*'] }),
  'run',
  shell('git push'),
  'git:*',
  /excludedCommands/,
);
test(
  'open outside the sandbox',
  opens,
  sandboxed({}, allow('Bash(node:*)')),
  'read',
  leaving,
  'Bash(node:*)',
  /allowUnsandboxedCommands/,
);

test("open by an agent's mode", (t) => {
  const source = 'workspace/.claude/agents/a.md';
  const policy = policyOf({
    files: { [source]: agent('fixer', 'permissionMode: acceptEdits\r\n') },
    init: { agents: ['fixer'] },
  });
  const { setting } = policy.explain(
    { ...shell('rm ci/deploy.yml'), agent: { type: 'fixer' } },
    'open',
    null,
    aims.write,
  );
  t.deepEqual(setting, { source, keys: ['permissionMode'], text: 'permissionMode: acceptEdits' });
});

const stops = test.macro({
  exec(t, kind, route, rule, others) {
    const explain = (rules) =>
      policyOf({ row: { settings: deny(...rules) } }).explain(route, 'stopped', 'rule', aims[kind]);
    t.is(explain([...others, rule]).setting.text, rule);
    t.is(explain(others), undefined);
  },
  title: (_title, _kind, _route, rule) => `stopped by ${rule}, and by no rule that is only like it`,
});

test(stops, 'read', readTool, 'Read(**/.env*)', ['Read(/.env)', 'Read(~/config/**)', 'Edit(config/**)']);
test(stops, 'read', shell('cat config/.env'), 'Read(./config/)', ['Read(./conf)', 'Bash(cats:*)']);
test(stops, 'read', readTool, 'Read', ['Bash']);
test(stops, 'run', shell('A=1 env git push --force x'), 'Bash(git push --force:*)', [
  'Bash(git push --force)',
  'Bash(git push -f:*)',
]);
