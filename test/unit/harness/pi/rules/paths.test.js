import test from 'ava';
import { pathsRule } from '#src/harness/pi/rules/paths.js';
import { testEachFinding } from '../../../../helpers/inspect/each-finding.js';
import { editsOf, gate, inspect, piSkill, subjects } from '../../../../helpers/inspect/pi-inspections.js';

const files = {
  '.pi/settings.json': {
    extensions: ['./tools/gate.js', './extensions', '../node_modules/kit/index.js'],
    skills: ['-vue*', '-bare', '-skills/exact', '!old*', './gone', '../more/*', '.pi/skills', '~/mine'],
    packages: [{ source: './kit' }, 'npm:far-away'],
  },
  'tools/gate.js': gate(),
  'kit/skills/kit/SKILL.md': piSkill('kit'),
  'more/one/SKILL.md': piSkill('one'),
  ...Object.fromEntries(['vue', 'bare', 'exact'].map((name) => [`.pi/skills/${name}/SKILL.md`, piSkill(name)])),
};

const inspected = testEachFinding('the entries', (t) => inspect(t, 'paths', pathsRule, files), subjects, {
  'a name after a minus': '-bare',
  'a glob after a minus': '-vue*',
  'a glob with no plain path': '../more/*',
  'a path that leads nowhere': '.pi/gone',
  "a package's path that starts at the top": '.pi/kit',
  "an extension's path that starts at the top": '.pi/tools/gate.js',
});

test('only a path with one right answer has a mend', async (t) => {
  t.deepEqual(editsOf(await inspected(t)), ['!bare', '!vue*', '../kit', '../tools/gate.js']);
});
