import test from 'ava';
import { commandRule } from '#src/harness/codex/rules/command-rules.js';
import { inspect, lines, places } from '../../../../helpers/inspect/codex-inspections.js';
import { testEachFinding } from '../../../../helpers/inspect/each-finding.js';

const files = {
  '.codex/rules/a.rules': lines(
    'prefix_rule(pattern = ["git push"], decision = "forbidden")',
    'prefix_rule(pattern = ["npm", "run build"], decision = "allow")',
    'prefix_rule(pattern = ["kubectl", "delete", "*"], decision = "prompt")',
    'prefix_rule(pattern = ["prisma", "migrate reset"], decision = "forbidden")',
    'prefix_rule(pattern = ["docker", "compose", "down -v"], decision = "prompt")',
    'prefix_rule(pattern = ["git", ["clean -f", "reset --hard"]], decision = "forbidden")',
    'prefix_rule(pattern = ["git", "grep", "two words"])',
  ),
};

const inspected = testEachFinding('the rules', (t) => inspect(t, 'command-rules', [commandRule], files), places, {
  'a program joined to its subcommand': 'rule-ineffective .codex/rules/a.rules:1 +',
  "joined words in an allow rule, which isn't widened": 'rule-ineffective .codex/rules/a.rules:2',
  'a star': 'rule-ineffective .codex/rules/a.rules:3',
  'two joined subcommands': 'rule-ineffective .codex/rules/a.rules:4 +',
  'a subcommand joined to an option': 'rule-ineffective .codex/rules/a.rules:5 +',
  'joined words among alternatives': 'rule-ineffective .codex/rules/a.rules:6',
});

test('joined words among alternatives need a rule each', async (t) => {
  const { findings } = await inspected(t);
  t.regex(findings.find(({ line }) => line === 6).fix, /one rule for each alternative/);
});
