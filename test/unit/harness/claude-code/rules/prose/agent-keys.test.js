import test from 'ava';
import { agentKeyFaults } from '#src/harness/claude-code/rules/prose/agent-keys.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const matters = {
  wide: 'allowed-tools: Read',
  loose: 'disallowed-tools: Bash',
  both: 'tools: Read\nallowed-tools: Read',
  turns: 'max_turns: 3',
  bold: 'permission-mode: bypassPermissions',
  steered: 'triggers: [invoice]',
  shared: 'argument-hint: a file\nversion: 1\nhandoffs: []',
};
const files = Object.fromEntries(
  Object.entries(matters).map(([name, matter]) => [
    `.claude/agents/${name}.md`,
    skill('Works.', `name: ${name}\n${matter}\n`),
  ]),
);

test("a lost limit is an error, an edit allows nothing new, and another harness's key is no finding", async (t) => {
  const { findings } = await inspectSaved(t, 'agent-keys', { rules: [agentKeyFaults], files });
  t.deepEqual(
    findings.map(({ severity, file, subject, edits }) => [severity, file.slice(15), subject, edits?.[0].to]),
    [
      ['error', 'loose.md', 'disallowed-tools', 'disallowedTools:'],
      ['error', 'wide.md', 'allowed-tools', 'tools:'],
      ['warning', 'bold.md', 'permission-mode', undefined],
      ['warning', 'steered.md', 'triggers', undefined],
      ['warning', 'turns.md', 'max_turns', 'maxTurns:'],
      ['note', 'both.md', 'allowed-tools', undefined],
    ],
  );
});
