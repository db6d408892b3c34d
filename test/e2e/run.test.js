import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { byRow, factsOf, project, realHarness } from '../helpers/cli.js';
import { alpha, filesIn, folderWith, mosaic, read, skill, writeFiles } from '../helpers/files.js';

const on = ['--on', '2.1.303'];

test.serial('row-64 on 2.1.303, whatever is in the home and shell of whoever runs it', async (t) => {
  const { json, probe, home, leftovers } = project(t);
  const results = await json(['run', 'row-64', ...on]);
  const { A, B, C1, C2, D, E, control } = byRow(results);
  t.like(results, { schema: 1, name: 'row-64', harness: 'claude-code', mode: 'scripted', complete: true });
  t.deepEqual(
    [A, B, C1, C2, D].map(({ facts }) => facts['skills.offered'].length),
    [0, 14, 2, 2, 1],
  );
  t.true(A.logLines.includes('Loaded 1 skills from plugin mosaic-skills default directory'));
  t.like(B.facts, { 'markers.ZEBRA-4471': 1, 'calls.ok': [alpha] });
  t.like(D.facts, { 'log.bundled': 2, 'log.builtinPlugin': 1 });
  t.deepEqual(E.facts['calls.codes'], [2, 2, 2, 2, 2, 7, 7]);
  t.deepEqual(
    [A, B, C1, C2, D, E, control].map(({ facts }) => facts['log.loaded.user']),
    [0, 0, 0, 0, 0, 0, 1],
  );
  t.deepEqual(
    results.cells.flatMap(({ warnings }) => warnings),
    [],
  );
  t.deepEqual(filesIn(D.evidence), [
    'command.txt',
    'debug.log',
    'env.txt',
    'events.jsonl',
    'recording.json',
    'requests.jsonl',
    'stderr.txt',
    'stdin.txt',
  ]);
  t.deepEqual(leftovers(), []);

  // The registry is out of reach too: a cached version needs no network.
  writeFiles(home, { '.claude/skills/mine/SKILL.md': skill('Must stay out.') });
  const shell = { CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: '1', npm_config_offline: 'true' };
  const again = await json(['run', 'row-64', ...on], 0, shell);
  t.deepEqual(factsOf(again), factsOf(results));
  t.deepEqual(await json(['report', 'row-64']), again);

  const report = (await probe(['report', 'row-64'])).stdout;
  for (const part of [
    '# How a managed session',
    'Claude Code 2.1.303 · scripted',
    '| E | Skill | as D | 1: probe-alpha |',
    'claude -p --model haiku',
    'code=7',
    '## About',
  ]) {
    t.true(report.includes(part), part);
  }
  t.regex(report, /rows D, E: doctor, and at least 2 that the harness doesn't name/);
  t.regex((await probe(['show', 'row-64', 'D'])).stdout, /--restricted.*log\.bundled: 2.*reply: "done".*debug\.log/s);
});

test.serial('the shipped Claude Code probes hold', async (t) => {
  const { json } = project(t);
  const names = [
    'silent-settings',
    'slash-and-gate',
    'flat-skill-entry',
    'plugin-override',
    'prompt-skills-claude-code',
    'fork-boundary-claude-code',
  ];
  const [silent] = await json(['run', ...names]);
  t.deepEqual(
    silent.cells.map(({ warnings }) => warnings.length),
    [0, 1, 0, 1],
  );
  t.regex(byRow(silent)['bad-value'].warnings[0], /dropped whole.*skillOverrides\.plugin-authoring/);
  t.regex(byRow(silent)['unknown-tool'].warnings[0], /"Skil" is named in tools and was not offered/);
});

test.serial(
  'a wrong expectation exits 1, with expected beside actual, and colour only where it is wanted',
  async (t) => {
    const { probe } = project(t, {
      'matrix.yaml': 'rows: {"::error::a": {tools: [Read], expect: {tools.offered: [Write]}}}',
    });
    const { exitCode, stdout, stderr } = await probe(['run', ...on], { COLUMNS: '20' });
    t.is(exitCode, 1);
    t.regex(stdout.replace(/\s+/g, ' '), /tools\.offered: expected \[Write\]; actual \[Read\]/);
    t.regex(stderr, /\[1\/1\] .* on 2\.1\.303: failed/);
    t.notRegex(stdout, /^\s*::/m);
    t.false(stdout.includes('\x1b'));
    t.true((await probe(['run', ...on, '--resume'], { FORCE_COLOR: '1' })).stdout.includes('\x1b[31m'));
    t.false((await probe(['run', ...on, '--resume'], { FORCE_COLOR: '1', NO_COLOR: '1' })).stdout.includes('\x1b'));
  },
);

test.serial('a bad matrix or usage exits 2 before anything is installed', async (t) => {
  const { probe, folder } = project(
    t,
    { 'bad.yaml': 'rows:\n  a:\n    setings: {}' },
    { PROBE_CACHE_DIR: folderWith(t) },
  );
  const refusals = [
    [['run', 'row-64', 'bad.yaml'], /bad\.yaml:3:5: unknown key "setings"\. Did you mean "settings"\?/],
    [['run'], /no matrix\.yaml here/],
    [['run', 'row64'], /Did you mean "row-64"/],
    [['run', 'row-64', '--row', 'contrl'], /Did you mean "control"/],
    [['run', 'row-64', '--on', '2.1.49'], /2\.1\.50 and newer/],
    [['run', 'row-64', '--on', '2.1.344'], /not published\. Nearest: 2\.1\.341 and 2\.1\.345/],
    [['run', 'row-64', '--on', 'lates'], /Did you mean "latest"/],
    [['run', 'row-64', '--on', './claude'], /no executable at/],
    [['run', 'row-64', '--jobs', '0'], /whole number/],
    [['run', 'row-64', '--shard', '4/3'], /--shard takes I\/N/],
    [['run', 'row-64', '--live'], /needs a credential\. Set ANTHROPIC_API_KEY/],
    [['report', 'row-64'], /No scripted results/],
    [
      ['bisect', 'row-64', '--from', '2.1.303', '--to', '2.1.358', '--fact', 'log.bundle'],
      /Did you mean "log\.bundled"/,
    ],
    [['rum'], /Did you mean run/],
  ];
  for (const [args, message] of refusals) {
    const { exitCode, stdout, stderr } = await probe(args);
    t.deepEqual([exitCode, stdout], [2, ''], args.join(' '));
    t.regex(stderr, message);
    t.notRegex(stderr, /Installing/);
  }
  t.deepEqual(filesIn(folder), ['bad.yaml']);
});

test.serial('a dry run and a skipped row install nothing', async (t) => {
  const { json } = project(
    t,
    { 'matrix.yaml': 'rows: {a: {requires: ">=2.1.349"}}' },
    { PROBE_CACHE_DIR: folderWith(t) },
  );
  const plan = await json(['run', '--on', '>=2.1.341 <2.1.346, v2.1.349', '--dry-run']);
  t.deepEqual(
    plan.cells.map(({ version, skipped }) => [version, skipped]),
    [
      ['2.1.341', true],
      ['2.1.345', true],
      ['2.1.349', false],
    ],
  );
  t.like(await json(['run', ...on]), { cells: [{ status: 'skipped' }] });
  t.deepEqual((await json(['cache', 'list'])).versions, []);
});

test.serial('installed and a path run the program that is there', async (t) => {
  const [program, bin] = [await realHarness(), folderWith(t)];
  const { json, probe } = project(t, { 'matrix.yaml': 'rows: {a: {tools: []}}' });
  t.regex((await probe(['run', '--on', 'installed'], { PATH: bin })).stderr, /no claude on PATH/);
  fs.symlinkSync(program, path.join(bin, 'claude'));
  t.like(await json(['run', '--on', 'installed'], 0, { PATH: bin }), {
    cells: [{ version: '2.1.303', source: program, status: 'ok' }],
  });
  const both = await json(['run', '--on', `${program},2.1.303`]);
  t.deepEqual(
    both.cells.map(({ version }) => version),
    ['2.1.303', '2.1.303+local1'],
  );
});

test.serial('a local executable is named in reports, and runs again once it is rebuilt', async (t) => {
  const launcher = `#!/bin/sh\nexec ${await realHarness()} "$@"\n`;
  const { probe, path } = project(t, { 'matrix.yaml': 'rows: {a: {tools: []}}', mine: launcher });
  const resume = ['run', '--on', './mine', '--resume'];
  t.regex((await probe(resume, { TMPDIR: path('absent') })).stdout, /2\.1\.303 from a local executable/);
  t.regex((await probe(resume)).stderr, /1 cell stored, 0 to run/);
  fs.appendFileSync(path('mine'), '# Rebuilt.\n');
  t.regex((await probe(resume)).stderr, /0 cells stored, 1 to run/);
});

test.serial('files, setup, cwd, env, extract and the workspace facts', async (t) => {
  const row = {
    cwd: 'workspace/sub dir',
    env: { GREETING: 'at $PROBE_ROOT' },
    tools: ['Bash', 'Read'],
    flags: { 'permission-mode': 'dontAsk', allowedTools: 'Bash' },
    files: {
      'workspace/sub dir': { from: 'données' },
      'workspace/link': { link: '$PROBE_ROOT/home' },
      'workspace/link/c.json': { a: 1 },
    },
    setup: [
      '$PROBE_HARNESS --version > $PROBE_ROOT/version',
      '$PROBE_HARNESS -p hello',
      'git init -q',
      'env > $PROBE_ROOT/env',
    ],
    script: [
      {
        tool: 'Bash',
        input: {
          command:
            'echo "$GREETING" >> kept; rm gone; cat ~/c.json; git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a',
        },
      },
      [
        { tool: 'Read', input: { file_path: 'kept' } },
        { tool: 'Read', input: { file_path: 'gone' } },
        { tool: 'Write' },
        { say: 'MINE' },
      ],
    ],
    markers: ['at $PROBE_ROOT', 'MINE', '"a": 1'],
    extract: {
      version: { from: 'version', match: '^[\\d.]+' },
      secret: { from: 'env', match: 'OUTER.*' },
      path: { from: 'request', match: 'at ($PROBE_ROOT)' },
      log: { from: 'log', match: 'Loaded (\\d+) unique' },
      none: { from: 'no-such-file', match: '.+' },
    },
  };
  const { json, path: inProject } = project(t, {
    'matrix.yaml': { rows: { a: row } },
    'données/kept': 'one\n',
    'données/gone': '',
  });
  const [{ facts }] = (await json(['run', ...on], 0, { OUTER: 'x' })).cells;
  const expected = {
    'files.changed': ['sub dir/gone', 'sub dir/kept'],
    'git.commits': 1,
    'git.pushed': null,
    warnings: ['setup-session'],
    'calls.ok': ['Bash', 'Read'],
    'calls.failed': ['Read'],
    'calls.refused': ['Write'],
    'markers.at $PROBE_ROOT': 1,
    'markers.MINE': 0,
    'markers."a": 1': 1,
    'extract.version': ['2.1.303'],
    'extract.secret': [],
    'extract.path': ['$PROBE_ROOT'],
    'extract.log': ['0'],
    'extract.none': [],
  };
  t.deepEqual(Object.fromEntries(Object.keys(expected).map((fact) => [fact, facts[fact]])), expected);
  t.is(read(inProject('données/kept')), 'one\n');
});

test.serial('git.commits counts a repository below the workspace, and no stash', async (t) => {
  const git = 'git -c user.name=probe -c user.email=probe@example.invalid';
  const bash = (command) => ({ tool: 'Bash', input: { command: `cd app && echo more >> a && ${command}` } });
  const defaults = {
    flags: { allowedTools: 'Bash' },
    setup: `git init -q app && cd app && echo one > a && git add a && ${git} commit -qm one`,
    expect: { 'calls.ok': ['Bash'] },
  };
  const rows = { commit: { script: bash(`${git} commit -qam two`) }, stash: { script: bash(`${git} stash`) } };
  const { cells } = await project(t, { 'matrix.yaml': { defaults, rows } }).json(['run', '--on', '2.1.303']);
  t.deepEqual(
    cells.map(({ facts }) => facts['git.commits']),
    [1, 0],
  );
});

test.serial('prompts go in turn, and what the harness passes over is a warning', async (t) => {
  const rows = {
    turns: {
      prompt: ['one', 'two', 'three'],
      script: [{ say: 'A' }, { say: 'B' }, { say: 'C' }],
      expect: { reply: 'C' },
    },
    limited: {
      flags: { 'max-turns': 1 },
      script: [{ skill: 'nope' }, { say: 'Never.' }],
      children: { LOST: [] },
      expect: { exit: 1, 'calls.codes': [2] },
    },
    broken: {
      plugins: ['$PROBE_ROOT/none'],
      files: { 'home/.claude/skills/x/SKILL.md': '---\nname: [a\n  b: : {\n---\nx' },
    },
  };
  const { turns, limited, broken } = byRow(
    await project(t, { 'matrix.yaml': { rows } }).json(['run', '--on', '2.1.358']),
  );
  t.deepEqual(turns.warnings, []);
  t.regex(limited.warnings.join('\n'), /No child got the brief marker LOST.*\n.*1 turn of the script not played/);
  t.regex(
    broken.warnings.join('\n'),
    /front matter of \$PROBE_ROOT\/home.* didn't parse.*\nThe plugin .* failed \(path-not-found\)/,
  );
});

test.serial('--repeat counts what held and what varied, and diff leaves that out', async (t) => {
  const counter = folderWith(t);
  const row = {
    tools: [],
    plugins: [mosaic],
    setup: `echo x >> ${counter}/runs; grep -c x ${counter}/runs > $PROBE_ROOT/n`,
    extract: { n: { from: 'n', match: '.+' } },
    expect: { 'extract.n': { excludes: 2 }, exit: 0 },
  };
  const { json } = project(t, { 'matrix.yaml': { rows: { a: row } } });
  const repeat = ['--repeat', '3', '--jobs', '1'];
  const [cell] = (await json(['run', ...on, ...repeat], 1)).cells;
  t.deepEqual(cell.repeat, {
    runs: 3,
    held: { 'extract.n': 2, exit: 3 },
    varied: { 'extract.n': [['1'], ['2'], ['3']], verdict: ['ok', 'failed'] },
  });
  const { changes } = await json(['diff', 'matrix.yaml', '2.1.303', '2.1.358', ...repeat], 1);
  t.deepEqual(
    changes.map(({ fact }) => fact),
    ['log.bundled', 'plugins.loaded'],
  );
});
