import fs from 'node:fs';
import test from 'ava';
import { byRow, project } from '../helpers/cli.js';
import { alpha, mosaic, read, repo, skill } from '../helpers/files.js';

const on = ['--on', '2.1.303'];
const effects = ({ knobs }) => Object.fromEntries(knobs.map(({ knob, changes }) => [knob, changes]));

test.serial('sweep finds what can be called', async (t) => {
  const matrix = read(repo, 'probes/row-64.yaml')
    .replace('defaults:', 'defaults:\n  sweep: true')
    .replace('../plugins/mosaic-skills', mosaic);
  const { B, C1, D } = byRow(
    await project(t, { 'matrix.yaml': matrix }).json(['run', ...on, '--row', 'B,C1', '--row', 'D']),
  );
  t.deepEqual(
    [B, C1, D].map(({ facts }) => [facts['skills.callable'].length, facts['skills.denied'].length]),
    [
      [9, 5],
      [2, 0],
      [1, 0],
    ],
  );
  t.deepEqual(B.facts['calls.ok'], [alpha]);
});

test.serial('why credits the settings that act, and finds those that do not', async (t) => {
  const { json, probe } = project(t);
  const knobs = effects(await json(['why', 'row-64', '--row', 'D', ...on]));
  t.deepEqual(knobs['settings.disableBundledSkills'][0], { fact: 'log.bundled', before: 39, after: 2 });
  t.deepEqual(knobs['settings.skillOverrides.plugin-authoring'][0], { fact: 'log.sent', before: 2, after: 1 });
  t.deepEqual(knobs['settings.disableSkillShellExecution'], []);
  t.regex(
    (await probe(['why', 'silent-settings', '--row', 'misspelt-key'])).stdout,
    /settings\.disableBundledSkill +│ no observed effect/,
  );
});

test.serial('why finds two knobs that cover for each other', async (t) => {
  const row = { settings: { disableBundledSkills: true }, env: { CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: 1, IDLE: 1 } };
  const { covers } = await project(t, { 'm.yaml': { rows: { row } } }).json(['why', 'm.yaml', ...on]);
  t.deepEqual(covers, [['settings.disableBundledSkills', 'env.CLAUDE_CODE_DISABLE_BUNDLED_SKILLS']]);
});

test.serial('lockdown derives two settings for row B, in a file that the harness takes', async (t) => {
  const check = {
    flags: { settings: '$PROBE_ROOT/lock.json' },
    files: { 'lock.json': { from: 'lock.json' } },
    plugins: mosaic,
    expect: { 'skills.offered': [alpha] },
  };
  const { json, path } = project(t, { 'check.yaml': { rows: { check } } });
  const { versions } = await json(['lockdown', 'row-64', '--row', 'B', '--allow', alpha, ...on, '--out', 'lock.json']);
  const settings = { disableBundledSkills: true, skillOverrides: { 'plugin-authoring': 'off' } };
  t.deepEqual(versions, [
    { version: '2.1.303', settings, offered: [alpha], callable: [alpha], denied: [], verified: true, warnings: [] },
  ]);
  t.deepEqual(JSON.parse(read(path('lock.json'))), settings);
  await json(['run', 'check.yaml', ...on]);
});

test.serial('lockdown turns another plugin off, and says why it cannot for a sibling skill', async (t) => {
  const { json, path } = project(t, {
    'm.yaml': {
      rows: {
        a: {
          plugins: [mosaic, 'two'],
          tools: 'Skill',
          settings: { disableBundledSkills: true, skillOverrides: { 'plugin-authoring': 'off' } },
        },
      },
    },
    'two/.claude-plugin/plugin.json': { name: 'two' },
    'two/skills/wanted/SKILL.md': skill('Wanted.'),
    'two/skills/other/SKILL.md': skill('Not wanted.'),
  });
  const [result] = (await json(['lockdown', 'm.yaml', '--allow', 'wanted', ...on, '--out', 'lock.json'], 1)).versions;
  t.deepEqual(result.settings, { enabledPlugins: { 'mosaic-skills@inline': false } });
  t.like(result, { verified: false, suggestion: { permissions: { deny: ['Skill(two:other)'] } } });
  t.regex(result.reason, /can't remove two:other: skillOverrides does not act on a plugin's skills/);
  t.false(fs.existsSync(path('lock.json')));
  t.regex(
    (await json(['lockdown', 'm.yaml', '--allow', 'two:wantd', ...on], 1)).versions[0].reason,
    /Did you mean "two:wanted"/,
  );
});

test.serial('sweep and lockdown find the skills that a session names nowhere', async (t) => {
  const hidden = '---\nuser-invocable: false\n---\nBody.\n';
  const row = {
    plugins: mosaic,
    tools: ['Skill', 'Read'],
    files: {
      'home/.claude/skills/my notes/SKILL.md': skill('Notes.', 'user-invocable: false\n'),
      'workspace/.claude/skills/conditional/SKILL.md': skill('Later.', 'paths: ["**/*.txt"]\n'),
      'workspace/sub/.claude/skills/nested/SKILL.md': skill('Later.'),
      'workspace/sub/a.txt': 'hello',
    },
    script: [
      { tool: 'Read', input: { file_path: '$PROBE_ROOT/workspace/sub/a.txt' } },
      { skill: ['my notes', 'conditional', 'nested'] },
    ],
  };
  const rows = {
    open: { ...row, sweep: true, expect: { 'calls.ok': ['Read', 'my notes', 'conditional', 'nested'] } },
    sibling: { plugins: 'two' },
  };
  const { json, path } = project(t, {
    'm.yaml': { rows },
    'two/skills/wanted/SKILL.md': skill('Wanted.'),
    'two/skills/hidden/SKILL.md': hidden,
  });
  const [{ warnings }] = (await json(['run', 'm.yaml', '--row', 'open', ...on])).cells;
  t.regex(warnings.join('\n'), /can't reach the skill conditional.*\n.*can't reach the skill nested/);

  const [{ settings }] = (await json(['lockdown', 'm.yaml', '--row', 'open', '--allow', alpha, ...on])).versions;
  const locked = { ...row, settings, expect: { 'calls.ok': ['Read'], 'calls.codes': [7, 7, 7] } };
  fs.writeFileSync(path('locked.yaml'), JSON.stringify({ rows: { locked } }));
  await json(['run', 'locked.yaml', ...on]);

  const [{ reason }] = (await json(['lockdown', 'm.yaml', '--row', 'sibling', '--allow', 'wanted', ...on], 1)).versions;
  t.regex(reason, /can't remove two:hidden/);
});

test.serial("lockdown blames the row's own settings where they void the added ones", async (t) => {
  const rows = { invalid: { settings: { disableAllHooks: 'maybe' } }, flag: { flags: { settings: {} } } };
  const { json, probe } = project(t, { 'm.yaml': { defaults: { plugins: mosaic }, rows } });
  const lockdown = (row) => ['lockdown', 'm.yaml', '--row', row, '--allow', alpha, ...on];
  const [{ reason, warnings }] = (await json(lockdown('invalid'), 1)).versions;
  t.regex(reason, /No setting has any effect beside the row's own/);
  t.regex(warnings[0], /dropped whole/);
  const { exitCode, stderr } = await probe(lockdown('flag'));
  t.is(exitCode, 2);
  t.regex(stderr, /keeps only the last/);
});

test.serial(
  "sweep keeps the env that a row's setup needs, and counts a stopped inline command as denied",
  async (t) => {
    const row = {
      sweep: true,
      flags: { 'permission-mode': 'dontAsk' },
      env: { NEEDED: 1 },
      setup: 'test -n "$NEEDED"',
      files: { 'home/.claude/skills/inline/SKILL.md': skill('Runs.', '', 'Now !`touch x`') },
      expect: { 'skills.denied': { includes: 'inline' }, 'skills.callable': { excludes: 'inline' } },
    };
    await project(t, { 'matrix.yaml': { rows: { row } } }).json(['run', ...on]);
  },
);

test.serial('init writes a matrix that passes, and overwrites nothing', async (t) => {
  const { json, probe, path } = project(t);
  t.deepEqual(await json(['init']), { written: ['matrix.yaml', 'matrix.schema.json'] });
  t.is((await json(['run'])).cells.length, 2);
  fs.writeFileSync(path('matrix.yaml'), 'mine');
  t.like(await probe(['init']), { exitCode: 2 });
  t.is(read(path('matrix.yaml')), 'mine');
});

test.serial("init checks each of a plugin's skills, from inside the plugin too", async (t) => {
  const { json, path } = project(t, {
    '.claude-plugin/plugin.json': { name: 'px', skills: ['./more'] },
    'skills/folder/SKILL.md': skill('|\n  Line "one": here.\n\n  - Two.', 'name: alias\n'),
    'skills/manual/SKILL.md': skill('For people.', 'disable-model-invocation: true\n'),
    'skills/spelt/SKILL.md': skill('For people.', 'disable-model-invocation: yes\n'),
    'skills/markup/SKILL.md': skill('Reads <file> & more.', 'user-invocable: no\n'),
    'more/quiet/SKILL.md': skill('Use when: asked.', 'user-invocable: false\n'),
  });
  await json(['init', '.']);
  const [first] = (await json(['run', '--on', '2.1.358'])).cells;
  t.is((await json(['report'])).cells[0].digest, first.digest);
  t.deepEqual((await json(['report'])).cells[0].warnings, []);

  fs.writeFileSync(path('more/quiet/SKILL.md'), skill('Something else.'));
  const [{ failures }] = (await json(['run', '--on', '2.1.358'], 1)).cells;
  t.deepEqual(
    failures.map(({ fact }) => fact),
    ['skills.description.px:quiet'],
  );
});
