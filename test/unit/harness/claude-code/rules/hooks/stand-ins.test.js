// biome-ignore-all lint/suspicious/noTemplateCurlyInString: These texts are a shell's.
// The rules that compare a hook's files with one session of stand-ins, which is the same for every subject.

import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { hookAnswers, hookPlainText } from '#src/harness/claude-code/rules/hooks/answers.js';
import { hookCommands } from '#src/harness/claude-code/rules/hooks/commands.js';
import { hookConditionsOutside, hookConditionsWithoutTool } from '#src/harness/claude-code/rules/hooks/conditions.js';
import { hookFields } from '#src/harness/claude-code/rules/hooks/fields.js';
import { hookHomePaths, hookQuoting } from '#src/harness/claude-code/rules/hooks/paths.js';
import { hookShell } from '#src/harness/claude-code/rules/hooks/shell.js';
import { standInRule } from '#src/harness/claude-code/rules/hooks/stand-in-rule.js';
import { hookStatuses } from '#src/harness/claude-code/rules/hooks/statuses.js';
import { hookTimeouts } from '#src/harness/claude-code/rules/hooks/timeouts.js';
import { hookVariables } from '#src/harness/claude-code/rules/hooks/variables.js';
import { inspectSaved } from '../../../../../helpers/inspections.js';
import { reworded } from '../../../../../helpers/recordings.js';

const rules = [
  ...[hookVariables, hookShell, hookHomePaths, hookQuoting, hookCommands()],
  ...[hookStatuses, hookTimeouts, hookConditionsOutside, hookConditionsWithoutTool],
  ...[hookFields, hookAnswers, hookPlainText],
];
const settings = '.claude/settings.json';
const hooksOf = (command, { event = 'PreToolUse', matcher, ...more }) => ({
  [event]: [{ matcher, hooks: [{ type: 'command', command, ...more }] }],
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
test(finds, failed, 'let n=1+1');
test(finds, failed, "read -r -d '' event");
test(finds, undefined, 'read -r event');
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
const ownGuard = { files: { '.claude/hooks/g.sh': '' } };
test(mends, 'sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/g.sh', 'sh ~/code/shop/.claude/hooks/g.sh', ownGuard);
test(mends, 'sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/g.sh', 'sh "$HOME/shop/.claude/hooks/g.sh"', ownGuard);
test(mends, [], 'sh /Users/ann/dotfiles/.claude/hooks/g.sh', ownGuard);
test(finds, undefined, 'sh ~/.claude/hooks/g.sh; sh ~/dotfiles/.claude/hooks/g.sh; ~/bin/hooks/g.sh', ownGuard);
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

const node = (text) => ({ files: { 'g.js': `${text}\n` } });
const [onEdits, after] = [{ matcher: 'Write|Edit' }, { event: 'PostToolUse', matcher: 'Write|Edit' }];
test(finds, variable, `jq -r '.tool_input.new_content // .tool_input.content' | grep -q KEY && exit 2`, onEdits);
test(finds, variable, 'jq -r .file_path | xargs black', after);
test(finds, variable, 'jq -r .tool_input.path | xargs black', after);
test(finds, variable, 'jq -r .tool_output.stdout >> log', after);
test(finds, variable, 'jq -r .user_prompt >> log', { event: 'UserPromptSubmit' });
test(finds, variable, `f=$(cat | python3 -c "import sys,json; d=json.load(sys.stdin); print(d.get('file_path',''))")`);
test(finds, variable, `python3 -c "import sys,json; print(json.load(sys.stdin)['command'])"`);
test(finds, 'hook-variable g.sh:3', './g.sh', bash(`IN=$(cat)\nc=$(echo "$IN" | jq -r '.command // empty')`));
test(finds, 'hook-variable g.sh:3', './g.sh', bash('IN="$(cat)"\nc=$(jq -r .params.command <<< "$IN")'));
test(finds, 'hook-variable g.py:3', 'python3 g.py', python('d = json.load(sys.stdin)\ntool_name = d.get("tool", "")'));
test(finds, 'hook-variable g.py:4', 'python3 g.py', {
  ...python('d = json.loads(sys.stdin.read())\ncall = d.get("tool_input", {})\ntext = call.get("content", "")'),
  ...onEdits,
});
test(
  finds,
  'hook-variable g.js:2',
  'node g.js',
  node("const d = JSON.parse(fs.readFileSync(0, 'utf8'));\nd.input?.command;"),
);
test(finds, undefined, `jq -r '.tool_input.command // .command'`);
test(finds, undefined, `jq -r '.tool_input.file_path // .tool_input.path'`, onEdits);
test(finds, undefined, `jq -r '.tool_input.content // .tool_input.new_string'`, onEdits);
test(finds, undefined, 'jq -r .tool_input.content', { matcher: 'Write' });
test(finds, undefined, 'jq -r .tool_input.new_string', { matcher: 'Edit' });
test(finds, undefined, 'jq -r .tool_input.path', { matcher: 'Grep|Glob' });
test(finds, undefined, 'jq -r .tool_input.path', { matcher: 'mcp__files__write' });
test(finds, undefined, 'jq -r .message', { event: 'Notification' });
test(finds, undefined, 'jq -r .command config.json; cat a.json | jq -r .path; jq -r .file < a.json');
test(finds, undefined, 'jq .tool_input | jq -r .command');
test(finds, undefined, './g.sh', bash('a=$(cat a.json)\necho "$a" | jq -r .command'));
test(finds, undefined, './g.sh', bash('get() { jq -r .command; }\nget < a.json'));
test(finds, undefined, 'cat a.json | ./g.sh', bash('jq -r .command'));
test(finds, undefined, 'python3 g.py', python('sys.stdin.read()\nd = json.load(open("a.json"))\nd["command"]'));
test(
  finds,
  undefined,
  'node g.js',
  node('const d = JSON.parse(fs.readFileSync(0));\nconst { tool_input } = d;\nd.command;'),
);

const output = `hook-output ${settings}:1`;
test(finds, output, `grep -q rm && echo '{"block": true, "message": "No"}' || true`);
test(finds, 'hook-output g.sh:2', './g.sh', bash('grep -q rm && echo "{\\"decision\\":\\"deny\\"}"'));
test(finds, 'hook-output g.sh:3', './g.sh', bash(`grep -q rm && exit 2\necho '{"decision":"allow"}'`));
test(finds, 'hook-output g.sh:2', './g.sh', bash(`jq -n --arg r a '{reason: $r, permissionDecision: "deny"}'`));
test(finds, 'hook-output g.py:2', 'python3 g.py', python('print(json.dumps({"block": True}))\nsys.exit(0)'));
test(finds, 'hook-output g.js:1', 'node g.js', node("console.log(JSON.stringify({\n  decision: 'deny',\n}));"));
test(finds, undefined, `echo '{"decision":"block","reason":"No"}'; echo '{"decision":"approve"}'`);
test(finds, undefined, `echo '{"block":true}'; exit 2`);
test(finds, undefined, `echo '{"decision":"allow"}' >> log; a=$(echo '{"decision":"deny"}')`);
test(finds, undefined, `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}'`);
test(finds, undefined, 'python3 g.py', python('print(json.dumps({"decision": "allow"}), file=log)'));
test(finds, undefined, './g.sh > log', bash(`echo '{"decision":"allow"}'`));
test(finds, output, 'npx tsc --noEmit 2>&1 | head -20', after);
test(finds, 'hook-output g.sh:2', './g.sh', { ...bash('cat <<EOF\nRemember to update the docs.\nEOF'), ...after });
test(finds, undefined, 'npx eslint --fix . 2>&1 | tail -5; echo Formatted', after);
test(finds, undefined, 'npx tsc --noEmit 2>&1 | head -20 >&2; npx tsc --noEmit | head > report', after);
test(finds, undefined, 'echo "Remember to update the docs."', { event: 'SessionStart' });
test(finds, undefined, 'echo "Remember to update the docs."', { event: 'Stop' });

test(finds, undefined, 'echo color=always', after);
test(finds, 'hook-output g.py:2', 'python3 g.py', python('json.dump({"decision": "deny"}, sys.stdout)'));
test(finds, 'hook-output g.sh:2', './g.sh', bash(`deny() { echo '{"decision":"deny"}'; }\ngrep -q rm && deny`));
test(finds, undefined, './g.sh', bash(`entry() { echo '{"decision":"deny"}'; }\nentry >> log`));
test(finds, undefined, 'node g.js', {
  ...node('try { const e = JSON.parse(fs.readFileSync(0)); } catch (e) { log(e.message); }'),
  event: 'UserPromptSubmit',
});
test(finds, variable, 'printenv CLAUDE_TOOL_INPUT | grep -q rm && exit 2');
test(finds, 'hook-variable g.js:1', 'node g.js', node('const { HOME, CLAUDE_TOOL_INPUT, PATH } = process.env;'));
test(finds, undefined, './g.sh', bash('if grep -q "git commit"; then\n  cd "$CLAUDE_PROJECT_DIR" || exit 1\nfi'));
test(finds, undefined, './g.sh', bash('LOG=blocked.log\nmkdir -p logs || exit 1'));

test(finds, failed, '[[ -f a ]]', { shell: 'bash' });

test("a path in one person's home is an error only where it loses a guard", async (t) => {
  const severityOf = async (...args) => (await inspect(t, ...args)).findings.map(({ severity }) => severity);
  t.deepEqual(await severityOf('/Users/ann/shop/guard.sh'), ['error']);
  t.deepEqual(await severityOf('cat >> /Users/ann/shop/log'), ['warning']);
  t.deepEqual(await severityOf('/Users/ann/shop/format.sh', after), ['warning']);
});

test('a rule asks for the stand-ins only if a hook is suspect', (t) => {
  const survey = { hookCode: new Map([[{ event: 'Stop' }, []]]) };
  const rowsFor = (event) => standInRule({ suspect: (hook) => hook.event === event }).experiments(survey).length;
  t.deepEqual([rowsFor('Stop'), rowsFor('PreToolUse')], [1, 0]);
});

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
