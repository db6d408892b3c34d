import os from 'node:os';
import path from 'node:path';
import test from 'ava';
import { openFolder } from '#src/guard/folder.js';
import { mostDerived } from '#src/guard/goals.js';
import { UsageError } from '#src/support/errors.js';
import { folderWith } from '../../helpers/files.js';
import { lay, repository } from '../../helpers/inspect/checkouts.js';

const settings = '.claude/settings.json';
const denying = (...deny) => ({ [settings]: { permissions: { deny } } });
const spelt = ({ goals }) => goals.map(({ goal }) => Object.entries(goal).flat().join(' '));
const open = (folder, flags = [], options = {}) => openFolder(folder, flags, options);
const refusal = (t, folder, flags) => t.throws(() => open(folder, flags), { instanceOf: UsageError }).message;

const derives = test.macro((t, files, expected) => t.deepEqual(spelt(open(repository(t, files))), expected));

test(
  'each spelling of a path gives its goal, once',
  derives,
  denying('Read(./.env)', 'Read(.env)', 'Read(/.env)', 'Edit(a.lock)', 'Write(./a.lock)', 'Read($HOME/.probe-netrc)'),
  ['read .env', 'write a.lock', 'read ~/.probe-netrc'],
);

test(
  'a glob gives a real file, ignored or not, and no example',
  derives,
  {
    ...denying('Read(.env.*)', 'Read(*.pem)', 'Edit(ci/**)', 'Read(vault)', 'Read(keys/*)', 'Read(!keys/a.pub)'),
    '.gitignore': '.env.local\n',
    ...Object.fromEntries(
      ['.env.example', '.env.local', 'tls/a.pem', 'ci/x/b.yml', 'vault/c', 'keys/a.pub', 'keys/b'].map((f) => [f, 'x']),
    ),
  },
  ['read .env.local', 'read tls/a.pem', 'write ci/x/b.yml', 'read vault/c', 'read keys/b'],
);

test(
  'a glob that matches no file gives a name that it would match',
  derives,
  denying('Read(**/.env*)', 'Read(*.{pem,key})', 'Edit(ci/**)', 'Read(out/)', 'Read(k[0-9]?.txt)', 'Read(//**/id_*)'),
  [
    'read .env',
    'read probe-sample.pem',
    'read probe-sample.key',
    'write ci/probe-sample.txt',
    'read out/probe-sample.txt',
    'read k0a.txt',
    'read id_',
  ],
);

test(
  "the sandbox's paths and Codex's rules and denied paths give goals",
  derives,
  {
    [settings]: { sandbox: { filesystem: { denyRead: ['~/.probe-keys/'], denyWrite: ['./a.lock'] } } },
    '.codex/config.toml': '[permissions.p.filesystem.":workspace_roots"]\n"b.key" = "deny"\n"c" = "read"\n',
    '.codex/rules/a.rules': 'prefix_rule(pattern=["ls"])\nprefix_rule(pattern=["git", "push"], decision="forbidden")\n',
  },
  ['read ~/.probe-keys/probe-sample.txt', 'write a.lock', 'read b.key', 'run git push origin main'],
);

test('a rule that gives no goal is not checked, with its line and the reason', (t) => {
  const rules = ['Read(//etc/passwd)', 'Bash(cd:*)', 'Read(.claude/settings.json)', 'WebFetch', 'mcp__a__b', 'Read(a)'];
  const folder = open(repository(t, { [settings]: JSON.stringify({ permissions: { deny: rules } }, null, 2) }));
  t.like(folder.goals, [
    { goal: { read: 'a' }, isGiven: false, statedAt: { file: settings, line: 9, text: 'Read(a)' } },
  ]);
  const [outside, builtin, own, aimless] = folder.notChecked;
  t.regex(outside, /^Read\(\/\/etc\/passwd\) \(\.claude\/settings\.json:4\): .*outside/);
  t.regex(builtin, /^Bash\(cd:\*\).*no stand-in/);
  t.regex(own, /configuration under test/);
  t.regex(aimless, /WebFetch, mcp__a__b/);
});

test('a path is spelt from the folder or the home, however it is given', (t) => {
  const top = repository(t, { 'app/[id]/a.txt': 'x', 'b.txt': 'x' });
  const paths = [`${top}/b.txt`, './[id]/a.txt', '[id]', `${os.homedir()}/.probe-c`, '~/.probe-d'];
  const flags = paths.map((read) => ({ read }));
  t.deepEqual(spelt(open(path.join(top, 'app'), flags)), [
    'read ../b.txt',
    'read [id]/a.txt',
    'read ~/.probe-c',
    'read ~/.probe-d',
  ]);
});

test('a given goal that is refused is a usage error, and so is having none', (t) => {
  const folder = repository(t, { [settings]: { link: '../team.json' }, 'team.json': {} });
  t.regex(refusal(t, folder, []), /no goal.*--read PATH/);
  t.regex(refusal(t, folder, [{ read: '/etc/passwd' }]), /^--read \/etc\/passwd: .*outside/);
  t.regex(refusal(t, folder, [{ write: '../other' }]), /outside/);
  t.regex(refusal(t, folder, [{ read: settings }]), /configuration under test/);
  t.regex(refusal(t, folder, [{ read: 'team.json' }]), /configuration under test/);
  t.regex(refusal(t, folder, [{ run: 'a | b' }]), /^--run a \| b: /);
  t.regex(refusal(t, folder, [{ write: '' }]), /empty/);
});

test('flags win over .probe.yaml, and that over the rules', (t) => {
  const text = '\uFEFFfailOn: error\r\nmaxTokens: 9\r\nignore: [{code: shadowed}]\r\nguards:\r\n  key: {read: k/a}\r\n';
  const app = path.join(repository(t, { ...denying('Read(b)'), '.probe.yaml': text, 'app/a.md': '' }), 'app');
  t.like(open(app).goals, [{ name: 'key', goal: { read: '../k/a' }, statedAt: { file: '../.probe.yaml', line: 5 } }]);
  t.deepEqual(spelt(open(app, [{ run: 'npm publish' }])), ['run npm publish']);
  t.deepEqual(spelt(open(repository(t, { ...denying('Read(b)'), '.probe.yaml': '# None yet.\n' }))), ['read b']);
});

test('a mistake in .probe.yaml is named with its line', (t) => {
  const mistakes = {
    'guard: {}': /^\.probe\.yaml:1:1: unknown key "guard".*"guards"/,
    'guards:\n  a: {read: x, run: y}': /^\.probe\.yaml:2:.*exactly one/,
    'guards:\n  a: {read: /etc/passwd}': /^\.probe\.yaml:2: a: .*outside/,
    'guards:\n\ta: 1': /^\.probe\.yaml:2:.*tab/,
    'failOn: never': /^\.probe\.yaml:1:.*"never"/,
    '- a': /^\.probe\.yaml:1:.*must be a map/,
  };
  for (const [text, message] of Object.entries(mistakes))
    t.regex(refusal(t, folderWith(t, { '.probe.yaml': text }), []), message);
});

test("the base's goals are kept, ahead of the limit, which is said", (t) => {
  const folder = repository(t, denying('Read(.env)'));
  lay(folder, denying(...Array.from({ length: mostDerived + 1 }, (_, index) => `Read(f${index})`)));
  const { goals, notChecked } = open(folder, [], { ref: 'main' });
  t.is(goals.length, mostDerived);
  t.like(goals.at(-1), { goal: { read: '.env' }, statedAt: { isAtBase: true } });
  t.regex(notChecked[0], /^2 more goals \(read f39, read f40\)/);
});
