import { hookRule } from '#src/harness/codex/rules/hooks/index.js';
import { hookOn, pretty } from '../../../../../helpers/files.js';
import { guard, inspect, lines, places, refuse } from '../../../../../helpers/inspect/codex-inspections.js';
import { testEachFinding } from '../../../../../helpers/inspect/each-finding.js';

const files = {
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
};

testEachFinding('the hooks', (t) => inspect(t, 'hooks', [hookRule], files), places, {
  'a matcher with other names for the shell': 'hook-matcher .codex/hooks.json:5 +',
  'a matcher for a tool of Claude Code': 'hook-matcher .codex/hooks.json:14',
  'a matcher for no way of starting': 'hook-matcher .codex/hooks.json:93',
  'a variable of Claude Code': 'hook-variable .codex/hooks.json:27 +',
  "a field that a patch doesn't have": 'hook-variable .codex/hooks.json:81',
  "a path in one person's home": 'hook-path .codex/hooks.json:36 +',
  'a missing script': 'hook-failed .codex/hooks.json:45',
  'a refusal with status 1': 'hook-output .codex/hooks/one.sh:4 +',
  'a refusal with nothing on standard error': 'hook-output .codex/hooks/silent.sh:4',
  'the answer ask': 'hook-output .codex/hooks/ask.py:2',
  'a timeout in milliseconds': 'hook-timeout .codex/config.toml:10 +',
  'a command outside a hooks list': 'setting-ignored .codex/hooks.json:88',
  'a misspelt event': 'setting-ignored .codex/hooks.json:102 +',
});
