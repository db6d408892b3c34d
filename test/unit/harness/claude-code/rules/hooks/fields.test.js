import test from 'ava';

import { after, bash, finds, node, onEdits, python, variable } from './one-hook.js';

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

test(finds, undefined, 'node g.js', {
  ...node('try { const e = JSON.parse(fs.readFileSync(0)); } catch (e) { log(e.message); }'),
  event: 'UserPromptSubmit',
});
