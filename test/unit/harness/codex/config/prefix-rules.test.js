import test from 'ava';
import { prefixRulesIn } from '#src/harness/codex/config/prefix-rules.js';

const reads = test.macro((t, text, expected) => {
  t.deepEqual(
    prefixRulesIn(text, 'a.rules').map(({ decision, prefix }) => `${decision} ${prefix.join(' ')}`),
    expected,
  );
});

test('a rule allows unless it says otherwise', reads, 'prefix_rule(pattern=["node"])', ['allow node']);
test(
  'a word may have alternatives',
  reads,
  `\uFEFFprefix_rule(\r\n  decision = 'prompt',\r\n  pattern = ["git", ["push", "pull"], "-f",],\r\n)`,
  ['prompt git push -f', 'prompt git pull -f'],
);
test(
  'comments and strings hold no rules',
  reads,
  '# prefix_rule(pattern=["a"])\nprefix_rule(justification="no (#) decision", pattern=["b"], decision="forbidden")',
  ['forbidden b'],
);
test(
  'a rule that is computed is left out',
  reads,
  'prefix_rule(pattern=[tool, "x"])\nprefix_rule(pattern=["a"], decision=answer)',
  [],
);
