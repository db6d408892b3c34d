import test from 'ava';

import { after, bash, finds, node, python, settings } from './one-hook.js';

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
