import fs from 'node:fs';
import test from 'ava';
import { project } from '../../helpers/cli.js';
import { folderWith } from '../../helpers/files.js';
import { namedSkill } from '../../helpers/inspect/real-inspections.js';

const on = ['--on', 'pi@0.74.2'];
const extension = (file) =>
  `import fs from 'node:fs';\nfs.writeFileSync(${JSON.stringify(file)}, '');\nexport default () => {};\n`;
const places = ({ findings }) => findings.map(({ code, file }) => `${code} ${file}`).sort();
const states = ({ items }) =>
  Object.fromEntries(items.filter(({ file }) => file).map(({ file, state }) => [file, state]));

test('a skill that pi drops is a finding, and one that is left out on purpose or linked twice is not', async (t) => {
  const { json, path } = project(t, {
    '.pi/settings.json': { skills: ['!vue*'], packages: ['./gone', 'npm:far-away'] },
    '.pi/skills/colon/SKILL.md': namedSkill('colon', 'Use when: asked'),
    '.pi/skills/vue/SKILL.md': namedSkill('vue'),
    '.agents/skills/notes/SKILL.md': namedSkill('notes'),
    '.pi/APPEND_SYSTEM.md': 'Answer in one line.\n',
    'AGENTS.md': 'Use tabs.\n',
  });
  fs.symlinkSync('../../.agents/skills/notes', path('.pi/skills/notes'));
  fs.symlinkSync('AGENTS.md', path('CLAUDE.md'));
  const answer = await json(['inspect', ...on], 1);
  t.deepEqual(places(answer), ['path-missing .pi/settings.json', 'skill-unlisted .pi/skills/colon/SKILL.md']);
  t.deepEqual(states(answer), {
    'AGENTS.md': 'offered',
    '.pi/APPEND_SYSTEM.md': 'offered',
    '.pi/skills/notes/SKILL.md': 'offered',
    '.pi/skills/colon/SKILL.md': 'not offered',
    '.pi/skills/vue/SKILL.md': 'not offered',
  });
  t.regex(answer.notChecked.join('\n'), /fetched.*npm:far-away/);
});

test("a package's and the home's extensions run only with consent, and prose never does", async (t) => {
  const out = folderWith(t);
  const home = folderWith(t, {
    '.pi/agent/extensions/mine.ts': extension(`${out}/home`),
    '.pi/agent/skills/mine/SKILL.md': namedSkill('mine'),
    '.pi/agent/settings.json': { packages: ['../../tools'] },
    'tools/skills/tool/SKILL.md': namedSkill('tool'),
  });
  const { json } = project(t, {
    'package.json': { name: 'kit', pi: { skills: ['./guides'], extensions: ['./src/*'] } },
    'guides/notes/SKILL.md': namedSkill('notes'),
    'src/a.js': extension(`${out}/package`),
    'src/b.md': extension(`${out}/prose`),
    '.pi/settings.json': { extensions: ['../src/b.md'], packages: ['../src/b.md'] },
  });
  const args = ['inspect', ...on, '--home', home];
  const inert = await json(args);
  t.deepEqual(fs.readdirSync(out), []);
  t.deepEqual(states(inert), {
    'guides/notes/SKILL.md': 'offered',
    '~/.pi/agent/skills/mine/SKILL.md': 'offered',
    '~/tools/skills/tool/SKILL.md': 'offered',
    '~/.pi/agent/extensions/mine.ts': 'not checked',
    'src/a.js': 'not checked',
  });
  await json([...args, '--trust']);
  t.deepEqual(fs.readdirSync(out), ['home', 'package']);
});

test('settings that are no JSON are a finding', async (t) => {
  const { json } = project(t, { '.pi/settings.json': '{\n  "skills": [],\n}\n' });
  const { findings } = await json(['inspect', ...on], 1);
  t.like(findings, [{ code: 'settings-dropped', file: '.pi/settings.json', line: 3 }]);
});
