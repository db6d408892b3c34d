import test from 'ava';
import { misplacedRule } from '#src/harness/codex/rules/misplaced.js';
import { inspect, notes, places } from '../../../../helpers/inspect/codex-inspections.js';

test("a file in .codex that Codex doesn't read is a finding", async (t) => {
  const found = await inspect(t, 'strays', [misplacedRule], {
    '.codex/rules/team/b.rules': 'prefix_rule(pattern = ["dd"], decision = "forbidden")\n',
    '.codex/rules/style.md': 'Use tabs.\n',
    '.codex/agents/critic.md': notes('critic'),
  });
  t.deepEqual(
    places(found),
    ['agents/critic.md:1', 'rules/style.md:1', 'rules/team/b.rules:1 +'].map((end) => `misplaced .codex/${end}`),
  );
});
