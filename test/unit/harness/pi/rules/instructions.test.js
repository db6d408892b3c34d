import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { instructionsRule } from '#src/harness/pi/rules/instructions.js';
import { inspect, sorted } from '../../../../helpers/inspect/pi-inspections.js';

test('an import on a line of its own and a hidden CLAUDE.md are findings, and a pointer is not', async (t) => {
  const found = await inspect(t, 'instructions', instructionsRule, {
    'AGENTS.md':
      '# Rules\n@docs/a.md\n\nSee @docs/b.md too.\n\nRead these first:\n- @docs/c.md\n\n```\n@docs/b.md\n```\n@someone\n',
    'CLAUDE.md': 'Never push.\n',
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`docs/${name}.md`, `Rule ${name}.\n`])),
  });
  t.deepEqual(sorted(found), ['import-broken AGENTS.md:2 @docs/a.md', 'shadowed CLAUDE.md:1 CLAUDE.md']);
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
