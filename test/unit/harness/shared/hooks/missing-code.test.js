import test from 'ava';
import { findMissingCode } from '#src/harness/shared/hooks/missing-code.js';

const denial = (stderr) => `PreToolUse:Bash hook error: [./guard]: ${stderr}\n`;

for (const said of [
  "/usr/bin/python3: can't open file '/cell/a/g.py': [Errno 2] No such file or directory",
  'sh: 0: cannot open a/g.sh: No such file',
  '/bin/sh: 1: .: cannot open ./a.sh: No such file',
  '/bin/sh: 1: ./a/b: not found',
  'bash: ./a/b: No such file or directory',
  'Can\'t open perl script "a.pl": No such file or directory',
  'Failed to spawn: `local/g.py`',
  'awk: cannot open node_modules/g.awk (No such file or directory)',
  "gawk: fatal: cannot open source file `g.awk' for reading: No such file or directory",
  'grep: local/patterns: No such file or directory',
  'jq: Could not open g.jq: No such file or directory',
  "Error: ENOENT: no such file or directory, open 'local/rules.json'",
  'hooks/guard.sh: line 5: node_modules/.bin/guard: No such file or directory',
  'hooks/guard.sh: line 5: logs/lib.sh: No such file or directory',
  'hooks/guard.sh: line 5: scanner: command not found',
  'hooks/guard.sh: 5: scanner: not found',
  'command not found: scanner',
  "No rule to make target 'guard'.  Stop.",
  "g.sh: 3: .: Can't open local/g.sh",
  'g.sh: 3: .: lib.sh: not found',
  'g.sh: 3: exec: guard: not found',
  '/bin/sh: 1: /my project/g: not found',
  'bash: node_modules/.bin/audit-log/x: No such file or directory',
  'spawnSync guard ENOENT',
  'Could not open input file: g.php',
  'cannot load such file -- rules (LoadError)',
  "Can't locate JSON.pm in @INC",
  'Unable to access jarfile g.jar',
  "No module named 'yaml'",
  "Cannot find module '/cell/a.js'",
  "Cannot find package 'zod'",
])
  test(`code is missing: ${said}`, (t) => t.is(findMissingCode(denial(said)), said));

test('code is missing where a script sources another', (t) => {
  const said = './g.sh: line 2: node_modules/guard/lib.sh: No such file or directory';
  t.is(findMissingCode(denial(`${said}\n./g.sh: line 3: check: command not found`)), said);
});

for (const said of [
  'Blocked: .env is a secret.',
  'The ticket was not found',
  'Ticket 12: not found',
  'realpath: new/a.txt: No such file or directory\nBlocked.',
  'Cannot open .env: it is a secret.',
  "notify failed: [Errno 2] No such file or directory: 'notify-send'\nBlocked.",
  'g.sh: line 2: tmp/hook-audit.txt: No such file or directory\nBlocked.',
  'g.sh: line 2: logs/2026-01-01/a.txt: No such file or directory\nBlocked.',
  'g.sh: line 2: powershell.exe: command not found\nBlocked.',
  'hooks/guard.sh: 5: osascript: not found\nBlocked.',
  'tee: .claude/audit.log: No such file or directory\nBlocked.',
  "[Errno 2] No such file or directory: 'state/calls.jsonl'\nBlocked.",
  'hooks/guard.sh: line 5: notify-send: command not found\nBlocked.',
  'hooks/guard.sh: line 5: /home/logs/a: No such file or directory\nBlocked.',
])
  test(`a hook decides: ${JSON.stringify(said)}`, (t) => t.is(findMissingCode(denial(said)), undefined));
