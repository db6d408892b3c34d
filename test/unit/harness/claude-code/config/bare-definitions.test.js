import test from 'ava';
import { agentsIn } from '#src/harness/claude-code/config/definitions.js';
import { survey } from '#src/harness/claude-code/config/survey.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith, skill } from '../../../../helpers/files.js';

const meant = test.macro((t, files, expected) => {
  const { definitions, misplaced } = survey(openCheckout(folderWith(t, files), {}).subject);
  const bare = [...agentsIn(definitions).filter(({ values }) => !values.description), ...misplaced];
  t.deepEqual(
    bare.map(({ file }) => file),
    expected,
  );
});

const [flat, agent] = ['.claude/skills/deploy.md', '.claude/agents/planner.md'];
const realSkill = { '.claude/skills/notes/SKILL.md': skill('Keeps notes.') };
const realAgent = { '.claude/agents/scout.md': skill('Looks around.', 'name: scout\n') };

test('a flat file in a folder that has no skill is meant as one', meant, { [flat]: '# Deploy\n' }, [flat]);
test('so is one that names its own command', meant, { ...realSkill, [flat]: '# Deploy\nRun `/deploy`.\n' }, [flat]);
test('a page among real skills is not', meant, { ...realSkill, [flat]: '# Deploy\n' }, []);
test('nor is their index', meant, { ...realSkill, '.claude/skills/SKILLS.md': '# Skills\n' }, []);
test('nor a page that CLAUDE.md sends the model to', meant, { [flat]: '# Deploy\n', 'CLAUDE.md': `Read ${flat}.` }, []);
test('a bare file in a folder that has no agent is meant as one', meant, { [agent]: '# Planner\n' }, [agent]);
test('so is one that addresses the model', meant, { ...realAgent, [agent]: '# Planner\n\nYou are a planner.' }, [
  agent,
]);
test('a page among real agents is not', meant, { ...realAgent, [agent]: '# Planning terms\n' }, []);
test('nor is a README', meant, { '.claude/agents/README.md': '# Our agent\n' }, []);
test(
  'nor a brief that a command reads',
  meant,
  { [agent]: 'You are a planner.', '.claude/commands/plan.md': agent },
  [],
);
