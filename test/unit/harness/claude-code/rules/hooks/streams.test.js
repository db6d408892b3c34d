import test from 'ava';
import { reworded } from '../../../../../helpers/recordings.js';
import { after, bash, finds, inspect, settings } from './one-hook.js';

const guard = (lines) => bash(`if grep -q rm; then\n  ${lines}\nfi`);
const inScript = 'hook-output g.sh:3';

test(finds, inScript, './g.sh', guard('echo "Blocked: no rm"\n  exit 2'));
test(finds, inScript, './g.sh', guard('echo "Blocked: no rm"\n\n  echo "Use trash."\n  exit 2'));
test(finds, `hook-output ${settings}:1`, `grep -q rm && { echo 'No rm here'; exit 2; }`);
test(finds, undefined, './g.sh', guard('echo "Blocked: no rm" >&2\n  exit 2'));
test(finds, undefined, './g.sh >&2', guard('echo "Blocked: no rm"\n  exit 2'));
test(finds, undefined, './g.sh', guard('echo "Blocked: no rm" >> log\n  exit 2'));
test(finds, undefined, './g.sh', guard('echo "Running the linter"\n  lint || exit 2'));
test(finds, undefined, './g.sh', guard('echo "Checking it"\n  echo "Blocked: no rm" >&2\n  exit 2'));
test(finds, undefined, './g.sh || true', guard('echo "Blocked: no rm"\n  exit 2'));

test(finds, inScript, './g.sh', { ...guard('echo "⚠️ $(basename "$F") has no logging" >&2'), ...after });
test(finds, inScript, './g.sh', guard(`echo 'Remember to ask first.' >&2`));
test(finds, undefined, './g.sh', guard('echo "Warning: that removes files" >&2\n  exit 2'));
test(finds, undefined, './g.sh', guard('echo "Warning: jq is not installed" >&2'));
test(finds, undefined, './g.sh', guard('echo "[guard] saw a call" >&2'));
test(finds, undefined, './g.sh', guard('[ -n "$DEBUG" ] && echo "Warning: a call" >&2'));
test(finds, undefined, './g.sh 2>> log', guard('echo "Warning: that removes files" >&2'));
test(finds, undefined, './g.sh', { ...guard('echo "Warning: that removes files" >&2'), event: 'Stop' });
test(finds, inScript, './g.sh', guard('remind() { echo "Remember to ask first." >&2; }\n  remind'));
test(finds, undefined, './g.sh', guard('remind() { echo "Remember to ask first." >&2; }'));
test(finds, undefined, './g.sh', guard('warn() { echo "Warning: $*" >&2; }\n  warn "jq is not installed"'));
test(finds, undefined, './g.sh', guard('echo "Warning: empty input" >&2'));
test(finds, undefined, './g.sh', guard('true # echo "Warning: that removes files" >&2'));
test(finds, undefined, './g.sh', guard(`cat > later.sh <<'END'\necho "Warning: that removes files" >&2\nEND`));
test(finds, undefined, './g.sh', guard('echo "Warning: that removes files" >&2\n  exec confirm-removal'));

test("a release that passes on a guard's standard output gives no finding", async (t) => {
  const edit = (recording) => reworded(recording, 'No stderr output', 'reason-on-output');
  t.deepEqual((await inspect(t, './g.sh', { ...guard('echo "Blocked: no rm"\n  exit 2'), edit })).brief, []);
});
