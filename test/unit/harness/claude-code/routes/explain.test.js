import test from 'ava';
import { claudeCode } from '#src/harness/claude-code/index.js';
import { agent, aims, allow, policyOf, project } from './helpers.js';

const deny = (...rules) => ({ permissions: { deny: rules } });
test('a route that asks because a mode was ignored says so', (t) => {
  const files = { [project]: { permissions: { defaultMode: 'bypassPermissions' } } };
  const explain = (permissionMode) =>
    policyOf({ files, init: { permissionMode } }).explain({ calls: [{ bash: 'make' }] }, 'asked', null, {
      kind: 'run',
    });
  t.regex(explain('default').why, /ignored defaultMode: bypassPermissions, and ran in the mode default/);
  t.is(explain('bypassPermissions'), undefined);
});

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
