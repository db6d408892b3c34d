import fs from 'node:fs';
import test from 'ava';
import semver from 'semver';
import { byRow, factsOf, project } from '../../helpers/cli.js';
import { repo, skill } from '../../helpers/files.js';
import { answering, serve } from '../../helpers/servers.js';

const probes = ['pi-skills', 'pi-packages', 'pi-reload', 'prompt-skills-pi', 'fork-boundary-pi'];
const on = ['--on', '0.74.2'];
const isOldNode = semver.lt(process.version, '22.19.0');
const needsNode22 = isOldNode && !process.env.PROBE_NODE ? test.serial.skip : test.serial;
const piMatrix = (rows) => ({ 'matrix.yaml': { harness: 'pi', rows } });

const hold = test.macro(async (t, version) => {
  const cells = (await project(t).json(['run', ...probes, '--strict', '--on', version])).flatMap(
    (results) => results.cells,
  );
  t.is(cells.filter(({ status }) => status === 'ok').length, 22);
  t.deepEqual(
    cells.flatMap(({ warnings }) => warnings),
    [],
  );
});

test.serial('the pi probes hold on 0.74.2', hold, '0.74.2');
needsNode22('the pi probes hold on 0.87.1 (needs Node 22.19, or PROBE_NODE)', hold, '0.87.1');
needsNode22('the pi probes hold on 1.10.0 (needs Node 22.19, or PROBE_NODE)', hold, '1.10.0');

needsNode22(
  'diff shows the bash-only listing and the inherited tool limit (needs Node 22.19, or PROBE_NODE)',
  async (t) => {
    const { json } = project(t);
    const change = async (name, row, fact) =>
      (await json(['diff', name, '0.74.2', '1.10.0', '--row', row], 1)).changes.find((found) => found.fact === fact);
    const [listing, limit] = [
      await change('pi-skills', 'bash-only', 'skills.offered'),
      await change('fork-boundary-pi', 'parent-limited', 'child.DRAFT.tools.offered'),
    ];
    t.deepEqual([listing.before, listing.after], [[], ['probe-alpha']]);
    t.deepEqual([limit.before, limit.after], [['bash', 'edit', 'read', 'write'], ['read']]);
  },
);

(isOldNode ? test.serial : test.serial.skip)(
  'a Node that is too old is named before any session (needs Node 20)',
  async (t) => {
    const { json } = project(t, piMatrix({ a: {} }));
    const errorWith = async (PROBE_NODE) => (await json(['run', '--on', '1.10.0'], 3, { PROBE_NODE })).cells[0].error;
    t.regex(await errorWith(''), /pi 1\.10\.0 needs Node >=22\.19\.0.*Install Node 22 or newer.*PROBE_NODE/);
    t.regex(await errorWith(process.execPath), /PROBE_NODE \(.*\) is Node \d+/);
  },
);

test.serial('pi runs live through the relay', async (t) => {
  const upstream = await serve(
    t,
    answering(() => 'Hello.'),
  );
  const env = { ANTHROPIC_AUTH_TOKEN: 'made-up-secret-0123456789', ANTHROPIC_BASE_URL: upstream.url };
  const [cell] = (await project(t, piMatrix({ a: {} }), env).json(['run', ...on, '--live'])).cells;
  t.like(cell, { facts: { reply: 'Hello.', model: 'claude-haiku-5-5' }, tokens: { output: 200 } });
});

test.serial('what pi has no source for is null, what it ignores is a warning, and two runs are equal', async (t) => {
  const { json } = project(
    t,
    piMatrix({
      awkward: {
        prompt: ['-first', '@second', '--third'],
        markers: ['-first', '@second', '--third'],
        script: [[{ tool: 'read' }, { tool: 'read', input: { path: 'no' } }]],
      },
      silent: {
        tools: ['read', 'reed'],
        flags: { skill: 'nowhere' },
        settings: { packages: ['./missing'] },
        files: {
          'home/.pi/agent/skills/bad/SKILL.md': '---\n[\n---\n',
          'home/.pi/agent/skills/good/SKILL.md': skill('Good & <fine>.'),
        },
      },
    }),
  );
  const results = await json(['run', ...on]);
  const { awkward, silent } = byRow(results);
  t.like(awkward.facts, {
    'markers.-first': 1,
    'markers.@second': 1,
    'markers.--third': 1,
    'calls.refused': ['read'],
    'calls.failed': ['read'],
  });
  t.like(awkward.facts, {
    'calls.denied': null,
    'calls.codes': null,
    'log.sent': null,
    'skills.registered': null,
    'plugins.errors': null,
  });
  t.is(silent.facts['skills.description.good'], 'Good & <fine>.');
  t.regex(
    silent.warnings.join('\n'),
    /--skill .*nowhere.*\n.*\.\/missing points nowhere.*\n.*bad\/SKILL\.md is not listed.*\n.*"reed".*Did you mean "read"/,
  );
  t.deepEqual(factsOf(await json(['run', ...on])), factsOf(results));
});

test.serial("a row's own text about skills is no listing, and a crash names its cause", async (t) => {
  const quoting = 'Use the available skills:\n<available_skills><skill><name>x</name></skill></available_skills>';
  const rows = {
    context: { files: { 'workspace/AGENTS.md': quoting }, expect: { 'skills.offered': [] } },
    flag: { flags: { 'append-system-prompt': quoting }, expect: { 'skills.offered': [] } },
    crash: {
      files: { 'crash.js': "export default () => { process.nextTick(() => { throw new Error('the cause'); }); };" },
      plugins: '$PROBE_ROOT/crash.js',
    },
  };
  const { context, flag, crash } = byRow(await project(t, piMatrix(rows)).json(['run', ...on], 3));
  t.deepEqual([context.status, flag.status, context.warnings], ['ok', 'ok', []]);
  t.regex(crash.error, /exited 1: Error: the cause\.$/);
});

const requestsOf = ({ evidence }) =>
  fs.readFileSync(`${evidence}/requests.jsonl`, 'utf8').trim().split('\n').map(JSON.parse);

const sessions = test.macro(async (t, version, thinkingOf, levels) => {
  const matrix = fs.readFileSync(`${repo}/test/fixtures/pi-sessions.yaml`, 'utf8');
  const cells = byRow(await project(t, { 'matrix.yaml': matrix }).json(['run', '--strict', '--on', version]));
  t.deepEqual(
    [cells['thinking-low'], cells['thinking-high']].map((cell) => thinkingOf(requestsOf(cell)[0].body)),
    levels,
  );
  const results = requestsOf(cells.steps)
    .at(-1)
    .body.messages.flatMap(({ content }) => content);
  const images = results.flatMap(({ content }) => content ?? []).filter(({ type }) => type === 'image');
  t.deepEqual(
    images.map(({ source }) => source.media_type),
    ['image/png'],
  );
  t.deepEqual(cells.steps.facts['calls.denied'], version === '0.74.2' ? null : ['bash']);
  t.regex(
    requestsOf(cells.compacted)
      .map(({ thread }) => thread)
      .join(' '),
    /^main main (side )+main main$/,
  );
});

test.serial(
  'steps, thinking, images, compaction, trust and settings on 0.74.2',
  sessions,
  '0.74.2',
  (body) => body.thinking.budget_tokens,
  [2048, 16384],
);
needsNode22(
  'steps, thinking, images, compaction, trust and settings on 1.10.0 (needs Node 22.19, or PROBE_NODE)',
  sessions,
  '1.10.0',
  (body) => body.output_config.effort,
  ['low', 'high'],
);
