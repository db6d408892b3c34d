import test from 'ava';
import { hookRule } from '#src/harness/codex/rules/hooks/index.js';
import { guard, inspect, lines, places } from '../../../../../helpers/inspect/codex-inspections.js';

const guards = (scripts) => ({
  '.codex/hooks.json': { hooks: { PreToolUse: Object.keys(scripts).map(guard) } },
  ...Object.fromEntries(
    Object.entries(scripts).map(([name, text]) => [
      `.codex/hooks/${name}`,
      lines(`#!/usr/bin/env ${{ py: 'python3', js: 'node', sh: 'bash' }[name.slice(-2)]}`, ...text),
    ]),
  ),
});

test('a refusal that ends in status 1 is a finding in each spelling, and a fault or a warning is not', async (t) => {
  const asks = ['import os, sys', 'def main():', "    if 'rm' in sys.stdin.read():"];
  const found = await inspect(
    t,
    'refusals',
    [hookRule],
    guards({
      'code.js': ["console.error('Blocked.');", 'process.exitCode = 1;'],
      'text.py': [...asks, "        sys.exit('Blocked.')", 'main()'],
      'returns.py': [
        ...asks,
        "        print('Blocked.', file=sys.stderr)",
        '        return 1',
        '    return 0',
        'sys.exit(main())',
      ],
      'asks-on.py': [
        ...asks,
        "        print('Blocked.', file=sys.stderr)",
        '        return 1',
        '    return decide()',
        'sys.exit(main())',
      ],
      'writes.py': [...asks, "        os.write(2, b'No.')", '        sys.exit(2)', 'main()'],
      'old.py': ['import sys', 'if sys.version_info < (3, 11):', "    sys.exit('Python 3.11 or later, please.')"],
      'input.js': ['if (!process.stdin) process.exit(1);'],
      'option.sh': ['[ $# -eq 0 ] || {', 'echo "Unknown option" >&2', 'exit 1', '}'],
      'warns.sh': ['grep -q rm || exit 0', 'echo "Careful: this deletes files" >&2', 'exit 1'],
    }),
  );
  t.deepEqual(
    places(found),
    ['code.js:3 +', 'returns.py:6 +', 'text.py:5'].map((end) => `hook-output .codex/hooks/${end}`),
  );
});
