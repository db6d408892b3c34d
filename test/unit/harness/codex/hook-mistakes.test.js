import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { argumentsFor } from '#src/harness/codex/launch/command.js';
import { hookRule } from '#src/harness/codex/rules/hooks/index.js';
import { inspect, lines, places } from '../../../helpers/codex-inspections.js';
import { hookOn, pretty } from '../../../helpers/files.js';

const refuse = 'echo "No." >&2; exit 2';
const guard = (name) => hookOn('Bash', `"$(git rev-parse --show-toplevel)/.codex/hooks/${name}"`);
const guards = (scripts) => ({
  '.codex/hooks.json': { hooks: { PreToolUse: Object.keys(scripts).map(guard) } },
  ...Object.fromEntries(
    Object.entries(scripts).map(([name, text]) => [
      `.codex/hooks/${name}`,
      lines(`#!/usr/bin/env ${{ py: 'python3', js: 'node', sh: 'bash' }[name.slice(-2)]}`, ...text),
    ]),
  ),
});

test("hooks that never run, can't run or can't block are findings", async (t) => {
  const found = await inspect(t, 'hooks', [hookRule], {
    '.codex/hooks.json': pretty({
      hooks: {
        PreToolUse: [
          hookOn('shell|exec_command', refuse),
          hookOn('Read', 'touch read'),
          hookOn('Bash', '"$CLAUDE_PROJECT_DIR"/.codex/hooks/sound.sh'),
          hookOn('Bash', "'/Users/someone/shop/.codex/hooks/sound.sh'"),
          ...['gone.sh', 'one.sh', 'silent.sh', 'ask.py'].map(guard),
          hookOn('Edit|Write', 'jq -r .tool_input.file_path | xargs prettier --check'),
          { matcher: 'Bash', type: 'command', command: 'touch flat' },
        ],
        SessionStart: [hookOn('start')],
        PostTooluse: [hookOn('Bash')],
      },
    }),
    '.codex/config.toml': lines(
      ...['[[hooks.Stop]]', '[[hooks.Stop.hooks]]', 'type = "command"', 'command = "true"', 'timeout = 30'],
      ...['[[hooks.Stop]]', '[[hooks.Stop.hooks]]', 'type = "command"', 'command = "false"', 'timeout = 5000'],
    ),
    '.codex/hooks/sound.sh': lines('#!/bin/sh', refuse),
    '.codex/hooks/one.sh': lines('#!/bin/sh', 'grep -q secret || exit 0', 'echo "Blocked." >&2', 'exit 1'),
    '.codex/hooks/silent.sh': lines('#!/bin/sh', 'grep -q secret || exit 0', 'echo "Blocked."', 'exit 2'),
    '.codex/hooks/ask.py': lines('#!/usr/bin/env python3', 'print(\'{"permissionDecision": "ask"}\')'),
  });
  t.deepEqual(places(found), [
    'hook-failed .codex/hooks.json:45',
    ...['14', '5 +', '93'].map((end) => `hook-matcher .codex/hooks.json:${end}`),
    ...['ask.py:2', 'one.sh:4 +', 'silent.sh:4'].map((end) => `hook-output .codex/hooks/${end}`),
    'hook-path .codex/hooks.json:36 +',
    'hook-timeout .codex/config.toml:10 +',
    ...['27 +', '81'].map((end) => `hook-variable .codex/hooks.json:${end}`),
    ...['102 +', '88'].map((end) => `setting-ignored .codex/hooks.json:${end}`),
  ]);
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

test('events that lack the hooks level get advice that names it', async (t) => {
  const { findings } = await inspect(t, 'level', [], { '.codex/hooks.json': { PreToolUse: [hookOn('Bash')] } });
  t.deepEqual(
    findings.map(({ code, fix }) => [code, fix]),
    [['settings-dropped', 'Put the events one level down, in {"hooks": {…}}.']],
  );
});

test('a release that has no review of hooks is not given the flag that passes over it', (t) => {
  const flag = 'dangerously-bypass-hook-trust';
  const isGiven = (version) => argumentsFor({ ...blankRow, flags: { [flag]: true } }, version).includes(`--${flag}`);
  t.deepEqual(['0.128.0', '0.129.0'].map(isGiven), [false, true]);
});
