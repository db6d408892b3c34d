import test from 'ava';
import { agents } from '#src/harness/claude-code/rules/prose/agents.js';
import { unquotedValues } from '#src/harness/claude-code/rules/prose/front-matter.js';
import { skillLinks } from '#src/harness/claude-code/rules/prose/skill-links.js';
import { skills } from '#src/harness/claude-code/rules/prose/skills.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const files = {
  '.claude/agents/leaks.md': skill('Looks for our #1 bug. Use before each merge.', 'name: leaks\n'),
  '.claude/agents/whole.md': skill('Use when: it is our #1 bug.', 'name: whole\n'),
  '.claude/agents/sums.md': skill(
    `"Checks invoices.\\n\\n- step: one\\n${'It adds up each line. '.repeat(15)}"`,
    'name: sums\n',
  ),
  '.claude/commands/sharp.md': skill('Fixes C# for "issue #12".'),
  '.claude/commands/late.md': `\n${skill('Starts late.')}`,
  '.claude/rules/rust.md': '---\npaths:\n  - **/*.rs\n---\nAvoid unwrap.\n',
  '.claude/skills/notes/SKILL.md': skill('Takes notes.', '', 'Follow [the steps](steps.md).'),
};
const inspect = (t) => inspectSaved(t, 'front-matter', { rules: [agents, skills, unquotedValues, skillLinks], files });

test.serial('a text that YAML cuts or loses has the edit that keeps it, and a dead link is found', async (t) => {
  t.deepEqual(
    (await inspect(t)).findings.map(({ code, file, line, edits }) => [code, `${file}:${line}`, edits?.[0].to]),
    [
      ['front-matter-invalid', '.claude/rules/rust.md:3', '  - "**/*.rs"'],
      ['description-cut', '.claude/agents/leaks.md:2', 'description: "Looks for our #1 bug. Use before each merge."'],
      ['description-lost', '.claude/commands/late.md:3', '---'],
      ['description-cut', '.claude/commands/sharp.md:2', `description: 'Fixes C# for "issue #12".'`],
      ['path-missing', '.claude/skills/notes/SKILL.md:4', undefined],
    ],
  );
});

test.serial("an agent's size has every line of its description", async (t) => {
  const { bytes } = (await inspect(t)).items.find(({ name }) => name === 'sums');
  t.is(
    bytes,
    `- sums: Checks invoices.\n\n- step: one\n${'It adds up each line. '.repeat(15)} (Tools: All tools)\n`.length,
  );
});
