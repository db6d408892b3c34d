// biome-ignore-all lint/suspicious/noTemplateCurlyInString: These texts are a shell's.
import test from 'ava';
import { reworded } from '../../../../../helpers/recordings.js';

import { bash, finds, inspect, node, python, variable } from './one-hook.js';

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

test(finds, variable, 'printenv CLAUDE_TOOL_INPUT | grep -q rm && exit 2');
test(finds, 'hook-variable g.js:1', 'node g.js', node('const { HOME, CLAUDE_TOOL_INPUT, PATH } = process.env;'));
test('a hook in front matter is found on its own line', async (t) => {
  const hooks =
    'hooks:\r\n  PreToolUse:\r\n    - hooks:\r\n        - type: command\r\n          command: lint $TOOL_INPUT "$CLAUDE_PLUGIN_ROOT"';
  const files = { '.claude/skills/a/SKILL.md': `---\r\ndescription: Lints.\r\n${hooks}\r\n---\r\nText: more\r\n` };
  const { brief } = await inspect(t, 'true', { files });
  t.deepEqual(brief, ['hook-variable .claude/skills/a/SKILL.md:7 TOOL_INPUT']);
});

test('a variable that the release does set is no finding', async (t) => {
  const edit = (recording) => reworded(recording, 'CLAUDECODE', 'CLAUDE_FILE_PATH');
  t.deepEqual((await inspect(t, 'black "$CLAUDE_FILE_PATH"', { edit })).brief, []);
});
