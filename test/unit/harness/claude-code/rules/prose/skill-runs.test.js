import test from 'ava';
import { skillKeySlips } from '#src/harness/claude-code/rules/prose/skill-keys.js';
import { skillRuns } from '#src/harness/claude-code/rules/prose/skill-runs.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

test("a skill's agent, context, model and tools that have no effect, and none that work or are Copilot's", async (t) => {
  const matters = {
    alone: 'agent: Explore',
    forked: 'context: forked\nagent: Explore',
    model: 'model: sonet',
    tools: 'tools: Read, Grep',
    sound: 'context: fork\nagent: Explore\nmodel: Sonnet\ntools: Read\nallowed-tools: Read',
    copilot: 'agent: agent\nmodel: GPT-4o\ntools: [codebase, read]\ncontext: A web shop.',
  };
  const files = Object.fromEntries(
    Object.entries(matters).map(([name, matter]) => [
      `.claude/skills/${name}/SKILL.md`,
      skill('Works.', `${matter}\n`),
    ]),
  );
  const { brief, notChecked } = await inspectSaved(t, 'skill-runs', { rules: [skillRuns, skillKeySlips], files });
  t.deepEqual(brief.toSorted(), [
    'agent-model-unknown .claude/skills/model/SKILL.md:3 sonet',
    'front-matter-key .claude/skills/alone/SKILL.md:3 agent',
    'front-matter-key .claude/skills/forked/SKILL.md:3 context',
    'front-matter-key .claude/skills/tools/SKILL.md:3 tools',
  ]);
  t.deepEqual(notChecked, []);
});
