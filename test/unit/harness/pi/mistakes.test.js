import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { extensionsRule } from '#src/harness/pi/rules/extensions.js';
import { instructionsRule } from '#src/harness/pi/rules/instructions.js';
import { keysRule } from '#src/harness/pi/rules/keys.js';
import { misplacedRule } from '#src/harness/pi/rules/misplaced.js';
import { pathsRule } from '#src/harness/pi/rules/paths.js';
import { skillsRule } from '#src/harness/pi/rules/skills.js';
import { inspectSaved } from '../../../helpers/inspections.js';

const inspect = (t, name, rule, files, more) => inspectSaved(t, name, { on: 'pi', rules: [rule], files, ...more });
const skill = (name, matter = 'description: Takes notes.', body = 'Body.') =>
  `---\nname: ${name}\n${matter}\n---\n${body}\n`;
const gate = (event = 'tool_call') => `export default (pi) => pi.on('${event}', () => ({ block: true }));\n`;
const editsOf = ({ findings }) =>
  findings.flatMap(({ edits = [] }) => edits.map(({ to, value }) => value ?? to)).sort();
const sorted = ({ brief }) => brief.toSorted();
/** Changes what the stand-ins printed. */
const printing = (change) => (recording) => ({
  ...recording,
  ended: { ...recording.ended, stderr: change(recording.ended.stderr) },
});

test('an import on a line of its own and a hidden CLAUDE.md are findings, and a pointer is not', async (t) => {
  const found = await inspect(t, 'instructions', instructionsRule, {
    'AGENTS.md':
      '# Rules\n@docs/a.md\n\nSee @docs/b.md too.\n\nRead these first:\n- @docs/c.md\n\n```\n@docs/b.md\n```\n@someone\n',
    'CLAUDE.md': 'Never push.\n',
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`docs/${name}.md`, `Rule ${name}.\n`])),
  });
  t.deepEqual(sorted(found), ['import-broken AGENTS.md:2 @docs/a.md', 'shadowed CLAUDE.md:1 CLAUDE.md']);
});

test("a handler is found whatever the function's parameter is called, and in any quotes", async (t) => {
  const found = await inspect(t, 'spellings', extensionsRule, {
    '.pi/extensions/a.ts': "function guard(api) {\n  api.on('toolCall', () => {});\n}\nexport default guard;\n",
    '.pi/extensions/b.js': 'const guard = async (api) => api.on(`tool-call`, () => {});\nmodule.exports = guard;\n',
    '.pi/extensions/c.ts': "const guard = (api) => process.on('exit', () => api);\nexport default guard;\n",
  });
  t.deepEqual(sorted(found), [
    'hook-matcher .pi/extensions/a.ts:2 toolCall',
    'hook-matcher .pi/extensions/b.js:1 tool-call',
  ]);
});

test("an .mjs extension is found whatever the function's parameter is called", async (t) => {
  const found = await inspect(t, 'module', misplacedRule, {
    '.pi/extensions/gate.mjs': gate().replaceAll('pi', 'api'),
  });
  t.deepEqual(found.brief, ['misplaced .pi/extensions/gate.mjs:1']);
});

test('an empty override is blamed for what it hides', async (t) => {
  const files = { 'AGENTS.override.md': '', 'AGENTS.md': 'Use tabs.\n', 'CLAUDE.md': '@AGENTS.md\n' };
  const { findings } = await inspect(t, 'override', instructionsRule, files);
  t.deepEqual(
    findings.map(({ file, subject, severity }) => [file, subject, severity]),
    [['AGENTS.override.md', 'AGENTS.md', 'error']],
  );
});

test('a CLAUDE.md that points to AGENTS.md, copies it or links it is no finding', async (t) => {
  const files = { 'AGENTS.md': '# AGENTS.md\nCodex uses tabs.\n' };
  for (const text of [
    '@AGENTS.md\n',
    'See AGENTS.md.\n\nUse plan mode.\n',
    '# CLAUDE.md\r\nClaude Code uses tabs.\r\n',
    '',
  ])
    t.deepEqual((await inspect(t, 'pointer', instructionsRule, { ...files, 'CLAUDE.md': text })).brief, []);
  const prepare = (folder) => fs.symlinkSync('AGENTS.md', path.join(folder, 'CLAUDE.md'));
  t.deepEqual((await inspect(t, 'pointer', instructionsRule, files, { prepare })).brief, []);
});

test('a skill that is dropped, cut or not hidden is a finding, and one that is left out on purpose is not', async (t) => {
  const found = await inspect(t, 'skills', skillsRule, {
    '.pi/settings.json': { skills: ['!vue*'] },
    '.pi/skills/vue/SKILL.md': skill('vue'),
    '.pi/skills/low/skill.md': skill('low'),
    '.agents/skills/loads/skill.md': skill('loads'),
    '.agents/skills/.gitignore': '# Installed.\nhid/\n',
    '.agents/skills/.ignore': 'draft\n',
    '.agents/skills/hid/SKILL.md': skill('hid'),
    '.agents/skills/draft/SKILL.md': skill('draft'),
    '.agents/skills/colon/SKILL.md': skill('colon', 'description: Use when: asked'),
    '.agents/skills/db/SKILL.md': skill(
      'db',
      'description: Our #1 bug\ntriggers: [a]\ndisable_model_invocation: true',
      'Follow [it](steps.md).',
    ),
    '.agents/skills/db/migrate/SKILL.md': skill('migrate'),
    '.agents/skills/db/templates/new/SKILL.md': skill('new'),
  });
  t.deepEqual(sorted(found), [
    'description-cut .agents/skills/db/SKILL.md:3 description',
    'front-matter-key .agents/skills/db/SKILL.md:4 triggers',
    'path-missing .agents/skills/db/SKILL.md:7 steps.md',
    'skill-unlisted .agents/skills/.gitignore:2 hid',
    'skill-unlisted .agents/skills/colon/SKILL.md:3',
    'skill-unlisted .agents/skills/db/migrate/SKILL.md:1',
    'skill-unlisted .pi/skills/low/skill.md:1',
    'still-offered .agents/skills/db/SKILL.md:5 disable_model_invocation',
  ]);
  t.deepEqual(editsOf(found), [
    '.pi/skills/low/SKILL.md',
    'description: "Our #1 bug"',
    'description: "Use when: asked"',
    'disable-model-invocation:',
  ]);
});

test('an entry that adds or removes nothing is a finding, and one that loses nothing is not', async (t) => {
  const found = await inspect(t, 'paths', pathsRule, {
    '.pi/settings.json': {
      extensions: ['./tools/gate.js', './extensions', '../node_modules/kit/index.js'],
      skills: ['-vue*', '-bare', '-skills/exact', '!old*', './gone', '../more/*', '.pi/skills', '~/mine'],
      packages: [{ source: './kit' }, 'npm:far-away'],
    },
    'tools/gate.js': gate(),
    'kit/skills/kit/SKILL.md': skill('kit'),
    'more/one/SKILL.md': skill('one'),
    ...Object.fromEntries(['vue', 'bare', 'exact'].map((name) => [`.pi/skills/${name}/SKILL.md`, skill(name)])),
  });
  t.deepEqual(found.findings.map(({ subject }) => subject).sort(), [
    '-bare',
    '-vue*',
    '../more/*',
    '.pi/gone',
    '.pi/kit',
    '.pi/tools/gate.js',
  ]);
  t.deepEqual(editsOf(found), ['!bare', '!vue*', '../kit', '../tools/gate.js']);
});

test('a key that neither the release nor an extension reads is a finding', async (t) => {
  const settings = { permissions: { deny: ['bash'] }, defaultModle: 'a', httpProxy: 'a', theme: 'dark', mine: 1 };
  const files = {
    '.pi/settings.json': settings,
    '.pi/mcp.json': {
      mcpServers: { a: { command: 'true', disabled: true }, b: { command: 'true', enabled: false, disabled: true } },
    },
  };
  const subjects = ({ findings }) => findings.map(({ subject }) => subject).sort();
  const found = await inspect(t, 'keys', keysRule, files);
  t.deepEqual(subjects(found), ['defaultModle', 'httpProxy', 'mcpServers.a.disabled', 'permissions']);
  t.regex(found.notChecked.join(), /settings mine:/);

  const again = (more) => inspect(t, 'keys', keysRule, { ...files, ...more }, { edit: (recording) => recording });
  const reader = { '.pi/extensions/a.js': "export default () => read('settings.json').permissions;\n" };
  t.false(subjects(await again(reader)).includes('permissions'));
  t.deepEqual(
    subjects(await again({ '.pi/settings.json': { permissions: {}, packages: ['npm:pi-mcp-adapter'] } })),
    [],
  );
  t.true(
    (await again({ '.pi/mcp.json': '{\n"servers": {"a": {}}}' })).brief.includes(
      'setting-ignored .pi/mcp.json:2 servers',
    ),
  );
  t.true(
    (await again({ '.pi/mcp.json': '{\n"mcpServers": {},\n}' })).brief.includes('settings-dropped .pi/mcp.json:3'),
  );
});

test("an extension that pi can't load, and a handler for no event of the release, are findings", async (t) => {
  const files = {
    '.pi/extensions/slip.ts': gate('toolCall'),
    '.pi/extensions/syntax.ts': '\nexport default (pi: X => {;\n',
    '.pi/extensions/util.ts': 'export const a = 1;\n',
    '.pi/extensions/sound.ts': [
      'export default function (api: ExtensionAPI) {',
      "  // api.on('gone', run);",
      "  api.events.on('mine', run); child.on('close', run);",
      "  api.on('session_start', run); api.on('session_switch', run);",
      '}',
    ].join('\n'),
  };
  const found = await inspect(t, 'extensions', extensionsRule, files);
  const broken = ['hook-failed .pi/extensions/syntax.ts:2', 'hook-failed .pi/extensions/util.ts:1'];
  t.deepEqual(sorted(found), [...broken, 'hook-matcher .pi/extensions/slip.ts:1 toolCall']);
  t.deepEqual(editsOf(found), ["'tool_call'"]);
  const edit = printing((text) => text.replace('"tool_call"', '"toolCall"'));
  t.deepEqual(sorted(await inspect(t, 'extensions', extensionsRule, files, { edit })), broken);
});

test('a file that pi does not read is a finding, unless it is used in another way', async (t) => {
  const files = {
    '.pi/AGENTS.md': 'Be brief.\n',
    'APPEND_SYSTEM.md': 'One line.\n',
    '.agents/skills/flat.md': skill('flat'),
    '.agents/skills/README.md': skill('readme'),
    '.pi/acp.json': { agent: 'a' },
    '.pi/extensions/a.mjs': gate(),
    '.pi/extensions/imported.mjs': gate(),
    '.pi/extensions/main.js': "export { default } from './imported.mjs';\n",
    '.pi/extensions/passed.mjs': gate(),
    'README.md': 'Start with `pi -e .pi/extensions/passed.mjs`.\n',
    '.mcp.json': { mcpServers: {} },
    '.claude/skills/other/SKILL.md': skill('other'),
  };
  const found = await inspect(t, 'misplaced', misplacedRule, files);
  t.is(found.findings.length, 4);
  t.deepEqual(editsOf(found), [
    '.agents/skills/flat/SKILL.md',
    '.pi/APPEND_SYSTEM.md',
    '.pi/extensions/a.js',
    'AGENTS.md',
  ]);
  const edit = printing((text) => `${text}\n${[0, 1, 2, 3].map((index) => `probe-loaded ${index}`).join('\n')}`);
  t.false((await inspect(t, 'misplaced', misplacedRule, files, { edit })).brief.join().includes('a.mjs'));
});
