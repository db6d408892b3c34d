import fs from 'node:fs';
import test from 'ava';
import { execa } from 'execa';
import { byRow, cli, project, until } from '../helpers/cli.js';
import { read, repo } from '../helpers/files.js';
import { mayMount } from '../helpers/namespace.js';

const inNamespace = mayMount ? test.serial : test.skip;
const run = ['run', '--on', '2.1.358'];
const file = '/etc/claude-code/managed-settings.json';
const hook = (event, command) => ({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } });
const machine = () => [
  fs.readdirSync('/etc'),
  ['/etc', '/etc/claude-code', file].map((name) => fs.statSync(name, { throwIfNoEntry: false })?.ctimeMs),
  read('/proc/self/mounts').match(/^\S+ \/etc\S*/gm),
];

inNamespace("managed settings win, and the machine's /etc stays as it was", async (t) => {
  const before = machine();
  const { json, leftovers } = project(t, { 'matrix.yaml': read(repo, 'test/fixtures/managed.yaml') });
  const { cells } = await json(['run']);
  t.deepEqual(
    cells.map(({ status }) => status),
    ['ok', 'ok'],
  );
  t.deepEqual([machine(), leftovers()], [before, []]);
});

inNamespace('managed settings have the guards, warnings and hook facts of other settings', async (t) => {
  const env = { ANTHROPIC_BASE_URL: 'http://127.0.0.1:9', KEPT: '$PROBE_ROOT/kept' };
  const rows = {
    redirected: {
      managedSettings: { env },
      flags: { allowedTools: 'Bash' },
      script: [{ bash: 'echo $KEPT $(id -u) $(ls /etc/claude-code); test -w /etc || echo read-only' }],
    },
    helper: {
      files: { helper: `#!/bin/sh\necho '${JSON.stringify({ managedSettings: { env } })}'\n` },
      setup: ['chmod +x ../helper'],
      managedSettings: { policyHelper: { path: '$PROBE_ROOT/helper' } },
    },
    faulty: {
      managedSettings: {
        model: 'sonnet',
        cleanupPeriodDays: 'x',
        permissions: { deny: ['bash(ls)', 'Write(src/**)'] },
        ...hook('Stop', '/no/such/guard'),
      },
    },
  };
  const { redirected, helper, faulty } = byRow(await project(t, { 'matrix.yaml': { rows } }).json(run));
  t.is(redirected.facts['calls.result.Bash'], `$PROBE_ROOT/kept ${process.getuid()} managed-settings.json\nread-only`);
  for (const { facts } of [redirected, helper]) t.deepEqual(facts.warnings, ['env-overridden']);
  t.deepEqual(faulty.facts.warnings, ['hook-failed', 'model-overridden', 'rule-ineffective', 'setting-skipped']);
  t.is(faulty.warnings.filter((text) => text.includes(file)).length, 4);
  t.deepEqual(faulty.facts['hooks.failed'], ['Stop']);
});

for (const [ending, timeout] of [
  ['a timeout', 4],
  ['Ctrl-C', 60],
]) {
  inNamespace(`${ending} leaves no process or folder of a session in a namespace`, async (t) => {
    const { env, folder, path, leftovers } = project(t);
    const managedSettings = hook('SessionStart', `echo $$,$PPID > ${path('pids')}; exec sleep 300`);
    fs.writeFileSync(path('matrix.yaml'), JSON.stringify({ rows: { a: { managedSettings, timeout } } }));
    const child = execa(process.execPath, [cli, ...run], { cwd: folder, env, extendEnv: false, reject: false });
    await until(() => fs.existsSync(path('pids')) && read(path('pids')).endsWith('\n'));
    if (ending === 'Ctrl-C') child.kill('SIGINT');
    const { stdout, exitCode } = await child;
    if (ending === 'Ctrl-C') t.is(exitCode, 130);
    else t.regex(stdout, /timed\s+out/);
    const states = await execa('ps', ['-o', 'stat=', '-p', read(path('pids')).trim()], { reject: false });
    t.notRegex(states.stdout, /^\s*[^Z\s]/m);
    t.deepEqual(leftovers(), []);
  });
}

test.serial('where no namespace is to be had, the cell is an error and other rows run', async (t) => {
  const { json, path } = project(t, {
    'matrix.yaml': { rows: { managed: { managedSettings: {} }, plain: {} } },
    'bin/unshare': '#!/bin/sh\necho "unshare: unshare failed: Operation not permitted" >&2\nexit 1\n',
  });
  const { managed, plain } = byRow(await json(run, 3, { PATH: `${path('bin')}:${process.env.PATH}` }));
  t.like(managed, { status: 'error', errorCode: 'no-namespace' });
  t.regex(managed.error, process.platform === 'linux' ? /Operation not permitted/ : /it runs darwin/);
  t.is(plain.status, 'ok');
});
