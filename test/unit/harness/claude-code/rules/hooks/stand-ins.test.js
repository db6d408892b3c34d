// biome-ignore-all lint/suspicious/noTemplateCurlyInString: These texts are a shell's.
// The rules that compare a hook's files with one session of stand-ins, which is the same for every subject.

import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { hookCommands } from '#src/harness/claude-code/rules/hooks/commands.js';
import { hookConditionsOutside, hookConditionsWithoutTool } from '#src/harness/claude-code/rules/hooks/conditions.js';
import { hookHomePaths, hookQuoting } from '#src/harness/claude-code/rules/hooks/paths.js';
import { hookShell } from '#src/harness/claude-code/rules/hooks/shell.js';
import { hookStatuses } from '#src/harness/claude-code/rules/hooks/statuses.js';
import { hookTimeouts } from '#src/harness/claude-code/rules/hooks/timeouts.js';
import { hookVariables } from '#src/harness/claude-code/rules/hooks/variables.js';
import { inspectSaved } from '../../../../../helpers/inspections.js';
import { reworded } from '../../../../../helpers/recordings.js';

const rules = [
  ...[hookVariables, hookShell, hookHomePaths, hookQuoting, hookCommands()],
  ...[hookStatuses, hookTimeouts, hookConditionsOutside, hookConditionsWithoutTool],
];
const settings = '.claude/settings.json';
const hooksOf = (command, { event = 'PreToolUse', ...more }) => ({
  [event]: [{ hooks: [{ type: 'command', command, ...more }] }],
});

/** Inspects one hook. Only the first test of each recording makes it, and the others pass `edit` to keep from that. */
function inspect(t, command, { files = {}, env, plugin, edit = (recording) => recording, records, ...more } = {}) {
  const hooks = hooksOf(command, more);
  const own = plugin
    ? { '.claude-plugin/plugin.json': { name: 'own' }, 'hooks/hooks.json': { hooks } }
    : { [settings]: { env, hooks } };
  const prepare = (folder) => {
    for (const file of Object.keys(files))
      fs.chmodSync(path.join(folder, file), file.includes('plain') ? 0o644 : 0o755);
  };
  const name = plugin ? 'hook-stand-ins-plugin' : 'hook-stand-ins';
  return inspectSaved(t, name, { rules, files: { ...own, ...files }, prepare, ...(!records && { edit }) });
}

const finds = test.macro({
  async exec(t, expected, command, more) {
    const { findings, notChecked } = await inspect(t, command, more);
    t.deepEqual(
      findings.map(({ code, file, line }) => `${code} ${file}:${line}`),
      expected ? [expected] : [],
    );
    t.notRegex(notChecked.join(), /could not be asked/);
  },
  title: (_, expected, command, more) => `${expected ?? 'nothing'} for ${command} ${JSON.stringify(more ?? '')}`,
});
const mends = test.macro({
  async exec(t, expected, command, more) {
    const { findings } = await inspect(t, command, more);
    t.deepEqual(
      findings.flatMap(({ edits = [] }) => edits).map(({ value, to, kind }) => value ?? to ?? kind),
      [expected].flat(),
    );
  },
  title: (_, expected, command) => `${command} is mended with [${expected}]`,
});
const bash = (text) => ({ files: { 'g.sh': `#!/bin/bash\n${text}\n` } });
const python = (text) => ({ files: { 'g.py': `import os, sys, json\n${text}\n` } });
const [variable, failed, badPath] = ['variable', 'failed', 'path'].map((code) => `hook-${code} ${settings}:1`);
const inPlugin = 'hook-path hooks/hooks.json:1';

test.serial(finds, variable, 'prettier --write "$CLAUDE_FILE_PATHS"', { records: true });
test.serial(finds, inPlugin, 'node ${CLAUDE_PLUGIN_ROOT}/a.js', { plugin: true, files: { 'a.js': '' }, records: true });

test(finds, variable, 'eslint ${file}');
test(finds, variable, 'echo "{{tool.args}}" >> log');
test(finds, variable, 'run --file "$TOOL_INPUT_file_path"');
test(finds, variable, `bash -c 'test -n "$TOOL_NAME" && date'`);
test(finds, variable, `python3 -c "import os; print(os.environ.get('CLAUDE_TOOL_INPUT', '{}'))"`);
test(finds, variable, 'echo "$CLAUDE_TOOL_INPUT" | ./g.sh', bash('jq .command'));
test(finds, variable, '"${CLAUDE_PLUGIN_ROOT}"/g.sh');
test(finds, variable, 'echo A=1 >> "$CLAUDE_ENV_FILE"');
test(finds, variable, 'node', { args: ['$CLAUDE_PROJECT_DIR/a.js'], files: { 'a.js': '' } });
test(finds, 'hook-variable g.sh:2', 'cd "$CLAUDE_PROJECT_DIR" && bash g.sh', bash('f="${CLAUDE_FILE_PATH:-}"'));
test(finds, 'hook-variable g.sh:3', './g.sh', bash('input=$(cat)\nblack "$CLAUDE_FILE_PATH"'));
test(finds, 'hook-variable g.sh:2', './g.sh', bash('FILE_PATH="$1"\nblack "$FILE_PATH"'));
test(finds, 'hook-variable g.py:2', 'uv run --with x g.py', python('a = os.getenv("CLAUDE_TOOL_INPUT", "")'));
test(finds, 'hook-variable g.py:2', 'python3 g.py', python('file_path = sys.argv[1]'));
test(finds, 'hook-variable a.js:1', 'node a.js', { files: { 'a.js': "const a = process.env.TOOL_INPUT || '{}';" } });
test(finds, 'hook-variable h/lib.sh:1', 'h/g.sh', {
  files: {
    'h/g.sh': '#!/bin/bash\nD="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\n. "$D/lib.sh"',
    'h/lib.sh': 'a=$TOOL_NAME',
  },
});
test(finds, undefined, 'echo A=1 >> "$CLAUDE_ENV_FILE"', { event: 'SessionStart' });
test(finds, undefined, 'echo A=1 >> "$CLAUDE_ENV_FILE"', { event: 'CwdChanged' });
test(finds, undefined, 'echo "$TOOL_NAME"', { env: { TOOL_NAME: 'a' } });
test(finds, undefined, `echo '$CLAUDE_TOOL_INPUT' # $TOOL_NAME`);
test(
  finds,
  undefined,
  'echo "$CLAUDE_HOOKS_DEBUG $SKIP_LINT $CLAUDE_CODE_REMOTE $CLAUDE_CODE_SESSION_ID $CLAUDE_LOG_FILE"',
);
test(finds, undefined, 'jq -r .tool_input.file_path | { read -r file; black "$file"; }');
test(finds, undefined, '"$TOOL_PATH" --limit "$TOOL_OUTPUT_LIMIT"');
test(finds, undefined, `docker ps --format '{{.Names}}'`);
test(finds, undefined, './g.sh', bash('TOOL_INPUT=$(cat)\necho "$TOOL_INPUT"'));
test(finds, undefined, './g.sh', bash('a="${CLAUDE_TOOL_INPUT:-$(cat)}"'));
test(finds, undefined, './g.sh', bash('a=$(cat)\n[ -n "$a" ] || a=$CLAUDE_TOOL_INPUT'));
test(finds, undefined, './g.sh', bash('root="${CLAUDE_PLUGIN_ROOT:-.}"'));
test(finds, undefined, './g.sh', bash('log() { echo "$1"; }\n[ "$1" = --help ] && log a'));
test(finds, 'hook-variable g.sh:2', './g.sh', bash('a="${CLAUDE_TOOL_INPUT:-${OTHER_COMMAND:-${1:-}}}"'));
test(finds, 'hook-variable g.sh:2', './g.sh', bash('a="${1:-$CLAUDE_FILE_PATH}"'));
test(finds, 'hook-variable g.sh:2', './g.sh', bash('a=$(node -pe "process.env.CLAUDE_TOOL_INPUT")'));
test(finds, undefined, './g.sh a.py', bash('a="${CLAUDE_FILE_PATH:-$1}"'));
test(finds, undefined, './g.sh', bash('unused() { echo "$CLAUDE_TOOL_INPUT"; }'));
test(
  finds,
  undefined,
  'python3 g.py',
  python('from hook_utils import event\nif not event(): os.getenv("CLAUDE_TOOL_INPUT")'),
);
test(finds, undefined, './g.sh a.py', bash('FILE="$1"'));
test(finds, undefined, './g.sh "$CLAUDE_TOOL_INPUT"', bash('a=$(cat)'));
test(finds, undefined, 'python3 g.py', python('"""Not os.environ["TOOL_INPUT"]."""\n# os.getenv("TOOL_NAME")'));
test(finds, undefined, 'python3 g.py', python('a = sys.stdin.read() or os.getenv("CLAUDE_TOOL_INPUT")'));
test(finds, undefined, '"${CLAUDE_PLUGIN_ROOT}/g.sh"', { plugin: true, ...bash('cd "$CLAUDE_PLUGIN_DATA"') });

test(finds, failed, 'f=a.py; if [[ $f =~ \\.(py|pyi)$ ]]; then touch done; fi');
test(finds, failed, 'source .venv/bin/activate && ruff check');
test(finds, failed, 'if command -v ruff &>/dev/null; then ruff check; fi');
test(finds, 'hook-failed g.sh:1', './g.sh', { files: { 'g.sh': 'a=(b c)\n' } });
test(finds, 'hook-failed g.sh:1', './g.sh', { files: { 'g.sh': '#!/bin/bash\r\ntrue\r\n' } });
test(finds, 'hook-failed g.py:1', './g.py', python(''));
test(finds, failed, 'cd "$CLAUDE_PROJECT_DIR" && python3 gone.py');
test(finds, undefined, './g.sh', bash('[[ $(cat) =~ (rm|dd) ]] && exit 2'));
test(finds, undefined, `bash -c '[[ -f a ]]'; grep '[[:space:]]' a; ruff &>/dev/null || true`);
test(finds, undefined, 'sh g.sh', bash('[ -n "$BASH_VERSION" ] || exec bash "$0"\n[[ a ]]'));
test(finds, undefined, '[ -f gone.sh ] && ./gone.sh');
test(finds, undefined, 'node', { args: ['${CLAUDE_PROJECT_DIR}/dev tools/a.js'], files: { 'dev tools/a.js': '' } });
test(mends, 'bash g.sh', 'sh g.sh', bash('[[ a ]]'));
test(mends, '#!/usr/bin/env bash', './g.sh', { files: { 'g.sh': '#!/bin/sh\ncat <<< a\n' } });
test(mends, 'make-executable', './plain.sh', { files: { 'plain.sh': 'true' } });

test(finds, badPath, 'node C:\\Users\\ann\\hooks\\a.js');
test(finds, badPath, 'cd /home/ann/shop && make');
test(finds, 'hook-path g.sh:2', './g.sh', bash('ROOT="/Users/ann/shop"'));
test(finds, undefined, 'grep -q /Users/ann/ a; /home/linuxbrew/.linuxbrew/bin/jq .; /home/node/.local/bin/x');
test(finds, undefined, 'node $CLAUDE_PROJECT_DIR/a.js', { files: { 'a.js': '' } });
test(mends, 'sh "$CLAUDE_PROJECT_DIR"/h/g.sh', 'sh /Users/ann/shop/h/g.sh', { files: { 'h/g.sh': '' } });
test(mends, [], 'sh /Users/ann/h/g.sh', { files: { 'h/g.sh': '' } });
test(mends, 'bash "${CLAUDE_PLUGIN_ROOT}/g.sh" a', 'bash ${CLAUDE_PLUGIN_ROOT}/g.sh a', { plugin: true, ...bash('') });
test(mends, 'bash "${CLAUDE_PLUGIN_ROOT}/g.sh"', "bash '${CLAUDE_PLUGIN_ROOT}/g.sh'", { plugin: true, ...bash('') });

test(mends, 5, 'true', { timeout: 5000 });
test(mends, 180, 'true', { timeout: 180_000 });
for (const timeout of [600, 1200, 1800, 3600, 86_400]) test(finds, undefined, 'npm test', { timeout });

test(finds, `hook-condition ${settings}:1`, 'true', { event: 'Stop', if: 'Bash(git *)' });
test(finds, `hook-condition ${settings}:1`, 'true', { event: 'SessionEnd', if: 'Bash(git *)' });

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

test('a hook in front matter is found on its own line', async (t) => {
  const hooks =
    'hooks:\r\n  PreToolUse:\r\n    - hooks:\r\n        - type: command\r\n          command: lint $TOOL_INPUT "$CLAUDE_PLUGIN_ROOT"';
  const files = { '.claude/skills/a/SKILL.md': `---\r\ndescription: Lints.\r\n${hooks}\r\n---\r\nText: more\r\n` };
  const { brief } = await inspect(t, 'true', { files });
  t.deepEqual(brief, ['hook-variable .claude/skills/a/SKILL.md:7 TOOL_INPUT']);
});

test("a plugin's if beside the matcher is moved into its one hook", async (t) => {
  const group = { if: 'Bash(git *)', hooks: [{ type: 'command', command: 'true' }] };
  const { findings } = await inspect(t, 'true', {
    plugin: true,
    files: { 'hooks/hooks.json': { hooks: { PreToolUse: [group] } } },
  });
  t.like(findings, [{ code: 'hook-condition', edits: [{ to: ['hooks', 'PreToolUse', 0, 'hooks', 0, 'if'] }] }]);
});

test('a variable that the release does set is no finding', async (t) => {
  const edit = (recording) => reworded(recording, 'CLAUDECODE', 'CLAUDE_FILE_PATH');
  t.deepEqual((await inspect(t, 'black "$CLAUDE_FILE_PATH"', { edit })).brief, []);
});

test("where the machine's sh is bash, its syntax is only a note", async (t) => {
  const edit = (recording) => reworded(recording, 'shell /bin/sh', 'shell /bin/sh 0');
  const { findings } = await inspect(t, '[[ -f a ]]', { edit });
  t.like(findings, [
    { severity: 'note', evidence: 'A stand-in ran under /bin/sh, which on this machine took [[ … ]].' },
  ]);
});

test("stand-ins that don't run prove nothing", async (t) => {
  const edit = (recording) => reworded(recording, 'hook_response', 'hook_answer');
  const { brief, notChecked } = await inspect(t, 'black "$CLAUDE_FILE_PATH"', { edit });
  t.deepEqual(brief, []);
  t.true(notChecked.includes('Which variables hooks get: Claude Code 2.1.358 could not be asked.'));
});
