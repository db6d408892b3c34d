import test from 'ava';

import { bash, finds, mends, python } from './one-hook.js';

const refusal = 'if grep -q rm; then\n  echo "Blocked: rm" >&2\n  exit 1\nfi';
test(mends, 'exit 2', './g.sh', bash(refusal));
test(
  finds,
  'hook-failed g.py:4',
  'python3 g.py',
  python('if "rm" in sys.stdin.read():\n  print("Not allowed")\n  sys.exit(1)'),
);
test(finds, undefined, './g.sh || exit 2', bash(refusal));
test(finds, undefined, './g.sh', bash('command -v jq || { echo "jq is missing"; exit 1; }'));
test(finds, undefined, './g.sh', bash('if grep -q rm; then\n  echo "Warning: dangerous" >&2\n  exit 1\nfi'));
test(finds, undefined, './g.sh', { event: 'PostToolUse', ...bash(refusal) });

test(finds, undefined, './g.sh', bash('if grep -q "git commit"; then\n  cd "$CLAUDE_PROJECT_DIR" || exit 1\nfi'));
test(finds, undefined, './g.sh', bash('LOG=blocked.log\nmkdir -p logs || exit 1'));
