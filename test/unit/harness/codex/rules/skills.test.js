import { skillRule } from '#src/harness/codex/rules/skills.js';
import { skill } from '../../../../helpers/files.js';
import { inspect, notes, places } from '../../../../helpers/inspect/codex-inspections.js';
import { testEachFinding } from '../../../../helpers/inspect/each-finding.js';

const skills = '.agents/skills';
const files = {
  [`${skills}/flat.md`]: notes('flat'),
  [`${skills}/small/skill.md`]: notes('small'),
  [`${skills}/marked/SKILL.md`]: `\uFEFF${notes('marked')}`,
  [`${skills}/quoted/SKILL.md`]: skill('"Notes" for all.', 'name: quoted\n'),
  [`${skills}/manual/SKILL.md`]: notes('manual', 'disable-model-invocation: true\n'),
  [`${skills}/yml/SKILL.md`]: notes('yml'),
  [`${skills}/yml/agents/openai.yml`]: 'policy:\n  allow_implicit_invocation: false\n',
  [`${skills}/bare/SKILL.md`]: notes('bare'),
  [`${skills}/bare/agents/openai.yaml`]: 'allow_implicit_invocation: false\n',
  [`${skills}/slip/SKILL.md`]: notes('slip', 'disable_model_invocation: true\n'),
  [`${skills}/hash/SKILL.md`]: skill('Closes the issue #12 and its twins.', 'name: hash\n'),
  [`${skills}/steered/SKILL.md`]: notes('steered', 'triggers: [minutes]\n'),
  [`${skills}/told/SKILL.md`]: notes('told', 'triggers: [notes]\n'),
};

testEachFinding('the skills', (t) => inspect(t, 'skills', [skillRule], files), places, {
  'a description that ends at a #': `description-cut ${skills}/hash/SKILL.md:2 +`,
  'a byte-order mark': `front-matter-invalid ${skills}/marked/SKILL.md:1 +`,
  'a description that starts with a quote': `front-matter-invalid ${skills}/quoted/SKILL.md:2 +`,
  "triggers that the description doesn't repeat": `front-matter-key ${skills}/steered/SKILL.md:4`,
  'a skill with no folder': `misplaced ${skills}/flat.md:1 +`,
  'a skill.md in small letters': `misplaced ${skills}/small/skill.md:1 +`,
  'a hiding entry outside policy': `still-offered ${skills}/bare/agents/openai.yaml:1 +`,
  "Claude Code's hiding key": `still-offered ${skills}/manual/SKILL.md:4`,
  'a misspelling of that key': `still-offered ${skills}/slip/SKILL.md:4`,
  'a policy file named .yml': `still-offered ${skills}/yml/agents/openai.yml:2 +`,
});
