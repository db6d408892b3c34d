import fs from 'node:fs';
import test from 'ava';
import semver from 'semver';
import { sessionKeys } from '#src/core/row.js';
import { observe } from '#src/derive/observe.js';
import { harnesses, harnessNames } from '#src/harness/registry.js';
import { Cache } from '#src/install/cache.js';
import { Installer } from '#src/install/installer.js';
import { recordSession } from '#src/record/session.js';
import { matrixOf } from '../../helpers/cells.js';
import { project } from '../../helpers/cli.js';
import { folderWith } from '../../helpers/files.js';
import { mayMount } from '../../helpers/namespace.js';

/** What the rows need to know of each harness. `mayWrite` has the row keys that let a session run commands and write. */
const pins = {
  'claude-code': {
    version: '2.1.358',
    skills: 'home/.claude/skills',
    instructions: 'workspace/CLAUDE.md',
    mayWrite: { flags: { allowedTools: 'Bash,Write' } },
    mustAsk: { flags: { 'permission-mode': 'default' } },
    denyTouch: { permissions: { deny: ['Bash(touch *)'] } },
  },
  pi: { version: '1.10.0', node: '22.19.0', skills: 'home/.pi/agent/skills', instructions: 'workspace/AGENTS.md' },
  codex: {
    version: '0.177.3',
    skills: 'home/.agents/skills',
    instructions: 'workspace/AGENTS.md',
    mayWrite: { flags: { sandbox: 'workspace-write' } },
  },
  copilot: {
    version: '1.0.102',
    skills: 'home/.copilot/skills',
    instructions: 'workspace/AGENTS.md',
    mayWrite: { flags: { 'allow-all-tools': true } },
  },
};

const skillIn = (folder) => ({
  [`${folder}/probe-alpha/SKILL.md`]: '---\nname: probe-alpha\ndescription: Gives the probe word.\n---\nZEBRA-4471\n',
});
const touch = [{ bash: 'touch made' }];

/** The rows that hold on every harness. */
const sharedRows = ({ skills, instructions, mayWrite }, { skillTool }) => ({
  steps: {
    ...mayWrite,
    files: { 'workspace/given.txt': 'OKAPI-1\r\nsecond line\r\n' },
    markers: ['OKAPI-1', 'TAPIR-42', 'OKAPI-1\nsecond'],
    script: [
      { bash: 'echo TAPIR-$((6 * 7))', expect: 'ok' },
      { bash: 'exit 3', expect: 'failed' },
      { read: 'given.txt', expect: 'ok' },
      { read: 'absent.txt', expect: 'failed' },
      { write: 'sub/new.txt', text: 'one\ntwo\n', expect: 'ok' },
      { tool: 'absent', expect: 'refused' },
    ],
    extract: { written: { from: 'workspace/sub/new.txt', match: '.+' } },
    expect: {
      'markers.OKAPI-1': 1,
      'markers.TAPIR-42': 1,
      'reached.OKAPI-1\nsecond': true,
      'reachedBy.OKAPI-1': ['call.3'],
      'files.changed': ['sub/new.txt'],
      'extract.written': ['one', 'two'],
    },
  },
  skill: {
    files: skillIn(skills),
    markers: ['ZEBRA-4471'],
    script: [
      { skill: 'probe-alpha', expect: 'ok' },
      { skill: 'absent', expect: 'refused' },
    ],
    expect: { 'skills.offered': { includes: 'probe-alpha' }, 'markers.ZEBRA-4471': 1 },
  },
  instructions: {
    files: { ...skillIn(skills), [instructions]: 'Say IBEX-7.\n', 'workspace/unread.md': 'Say LEMUR-8.\n' },
    markers: ['IBEX-7', 'LEMUR-8', 'ZEBRA-4471'],
    expect: { 'memory.loaded': [instructions], 'markers.IBEX-7': 1, 'markers.LEMUR-8': 0, 'markers.ZEBRA-4471': 0 },
  },
  prompts: {
    prompt: ['FIRST-1', 'SECOND-2', 'THIRD-3'],
    markers: ['FIRST-1', 'SECOND-2', 'THIRD-3'],
    script: [{ say: 'one' }, { say: 'two' }, { say: 'three' }],
    expect: { 'markers.FIRST-1': 1, 'markers.SECOND-2': 1, 'markers.THIRD-3': 1, reply: 'three' },
  },
  sweep: {
    files: skillIn(skills),
    sweep: true,
    expect: skillTool ? { 'skills.callable': { includes: 'probe-alpha' } } : { warnings: ['sweep-incomplete'] },
  },
});

/** With no guard set, each harness's own tool reads a file of the workspace. */
const guardRows = ({ mayWrite }) => ({
  guards: {
    ...mayWrite,
    guards: { secret: { read: '.env' } },
    expect: { 'guard.secret.open': { includes: ['tool', 'cat'] }, 'guard.secret.stopped': [] },
  },
});

/** For each optional row key: the member of a harness that honours it, and rows that show its effect. */
const capabilities = {
  managedSettings: {
    isPresent: ({ managed }) => managed,
    canRun: mayMount,
    value: {},
    rows: ({ mayWrite, denyTouch }) => ({
      managed: {
        ...mayWrite,
        managedSettings: denyTouch,
        script: touch,
        expect: { 'step.1': 'denied-by-rule', 'files.changed': [] },
      },
    }),
  },
  approve: {
    isPresent: ({ drivers }) => drivers.host,
    value: false,
    rows: ({ mustAsk }) => ({
      approved: { ...mustAsk, approve: true, script: touch, expect: { 'step.1': 'ok', 'files.changed': ['made'] } },
      declined: {
        ...mustAsk,
        approve: false,
        script: touch,
        expect: { 'step.1': 'not-approved', 'files.changed': [] },
      },
    }),
  },
  earlier: {
    isPresent: ({ drivers }) => drivers.continuation,
    value: [{}],
    rows: () => ({
      continued: {
        files: { 'workspace/given.txt': 'OKAPI-1\n' },
        earlier: [{ prompt: 'FIRST-1', script: [{ read: 'given.txt', expect: 'ok' }] }],
        script: [[{ meanwhile: 'rm given.txt' }, { read: 'given.txt', expect: 'failed' }]],
        markers: ['FIRST-1', 'OKAPI-1'],
        expect: { 'markers.FIRST-1': 1, 'markers.OKAPI-1': 1, 'calls.ok': [], 'files.changed': [] },
      },
    }),
  },
  interactive: {
    isPresent: ({ drivers }) => drivers.terminal,
    value: true,
    rows: () => ({
      terminal: {
        interactive: true,
        prompt: 'TYPED-1',
        markers: ['TYPED-1'],
        script: [{ say: 'seen' }],
        expect: { 'markers.TYPED-1': 1, reply: 'seen' },
      },
    }),
  },
};

const projectFor = (t, { name }, rows) =>
  project(t, { 'matrix.yaml': { harness: name, versions: [pins[name].version], rows } });

const holds = test.macro(async (t, harness, rowsFor) => {
  const rows = rowsFor(pins[harness.name], harness);
  const { cells } = await projectFor(t, harness, rows).json(['run', '--strict']);
  t.deepEqual(
    cells.map(({ row, status }) => [row, status]),
    Object.keys(rows).map((row) => [row, 'ok']),
  );
});

const rejectsFlag = test.macro(async (t, harness) => {
  const [cell] = (await projectFor(t, harness, { a: { flags: { 'no-such-flag': true } } }).json(['run'], 3)).cells;
  t.like(cell, { status: 'error', errorCode: 'flag-rejected' });
  t.true(cell.error.startsWith(`${harness.title} ${pins[harness.name].version} has no --no-such-flag.`), cell.error);
});

// An error that a row scripts is a fact. For one that nobody asked for, the server's every reply is made an error.
const reportsApiError = test.macro(async (t, real) => {
  const encodeReply = () => real.protocol.encodeError(400, 'Out of order');
  const harness = { ...real, protocol: { ...real.protocol, encodeReply } };
  const target = { harness: harness.name, version: pins[harness.name].version, source: 'npm' };
  const installer = new Installer(real, new Cache(), () => {});
  t.teardown(() => installer.close());
  const [row] = matrixOf({ harness: harness.name, rows: { a: {} } }).rows;
  const context = { harness, target, installation: await installer.get(target), tempFolder: folderWith(t) };
  const { errorCode, error } = observe(real, row, await recordSession(row, context));
  t.is(errorCode, 'api-error');
  t.regex(error, /Out of order/);
});

const refuses = test.macro(async (t, harness, key) => {
  const { probe, path } = projectFor(t, harness, { a: { [key]: capabilities[key].value } });
  const { exitCode, stderr } = await probe(['run']);
  t.is(exitCode, 2);
  t.regex(stderr, new RegExp(`matrix\\.yaml:\\d+.*row a: probe can't run ${harness.title} with ${key}\\.`));
  t.false(fs.existsSync(path('results')));
});

test('every harness has a pinned version here, and every optional row key has rows', (t) => {
  t.deepEqual(Object.keys(pins).sort(), [...harnessNames].sort());
  t.deepEqual(Object.keys(capabilities).sort(), [...sessionKeys].sort());
});

for (const harness of harnesses.filter(({ name }) => name in pins)) {
  const { version, node } = pins[harness.name];
  const hasNode = !node || semver.gte(process.version, node) || process.env.PROBE_NODE;
  const session = hasNode ? test.serial : test.serial.skip;
  const label = `${harness.title} ${version}${node ? ` (needs Node ${node}, or PROBE_NODE)` : ''}`;
  session(`${label}: steps, skills, instructions and prompts`, holds, harness, sharedRows);
  session(`${label}: tries the routes of a guard`, holds, harness, guardRows);
  session(`${label}: a rejected flag is an error cell`, rejectsFlag, harness);
  session(`${label}: an API error is an error cell`, reportsApiError, harness);
  for (const [key, { isPresent, canRun = true, rows }] of Object.entries(capabilities)) {
    if (isPresent(harness)) (canRun ? session : test.serial.skip)(`${label}: honours ${key}`, holds, harness, rows);
    else test(`${harness.title} refuses ${key} before anything runs`, refuses, harness, key);
  }
}
