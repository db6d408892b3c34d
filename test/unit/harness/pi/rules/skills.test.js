import test from 'ava';
import { skillsRule } from '#src/harness/pi/rules/skills.js';
import { testEachFinding } from '../../../../helpers/inspect/each-finding.js';
import { editsOf, inspect, piSkill, sorted } from '../../../../helpers/inspect/pi-inspections.js';

const files = {
  '.pi/settings.json': { skills: ['!vue*'] },
  '.pi/skills/vue/SKILL.md': piSkill('vue'),
  '.pi/skills/low/skill.md': piSkill('low'),
  '.agents/skills/loads/skill.md': piSkill('loads'),
  '.agents/skills/.gitignore': '# Installed.\nhid/\n',
  '.agents/skills/.ignore': 'draft\n',
  '.agents/skills/hid/SKILL.md': piSkill('hid'),
  '.agents/skills/draft/SKILL.md': piSkill('draft'),
  '.agents/skills/colon/SKILL.md': piSkill('colon', 'description: Use when: asked'),
  '.agents/skills/db/SKILL.md': piSkill(
    'db',
    'description: Our #1 bug\ntriggers: [a]\ndisable_model_invocation: true',
    'Follow [it](steps.md).',
  ),
  '.agents/skills/db/migrate/SKILL.md': piSkill('migrate'),
  '.agents/skills/db/templates/new/SKILL.md': piSkill('new'),
};

const inspected = testEachFinding('the skills', (t) => inspect(t, 'skills', skillsRule, files), sorted, {
  'a description that ends at a #': 'description-cut .agents/skills/db/SKILL.md:3 description',
  triggers: 'front-matter-key .agents/skills/db/SKILL.md:4 triggers',
  'a dead link': 'path-missing .agents/skills/db/SKILL.md:7 steps.md',
  'a skill that a .gitignore hides': 'skill-unlisted .agents/skills/.gitignore:2 hid',
  'an unquoted colon': 'skill-unlisted .agents/skills/colon/SKILL.md:3',
  'a skill inside another': 'skill-unlisted .agents/skills/db/migrate/SKILL.md:1',
  'a skill.md in small letters': 'skill-unlisted .pi/skills/low/skill.md:1',
  'a misspelt hiding key': 'still-offered .agents/skills/db/SKILL.md:5 disable_model_invocation',
});

test('the mends are those that have one right answer', async (t) => {
  t.deepEqual(editsOf(await inspected(t)), [
    '.pi/skills/low/SKILL.md',
    'description: "Our #1 bug"',
    'description: "Use when: asked"',
    'disable-model-invocation:',
  ]);
});
