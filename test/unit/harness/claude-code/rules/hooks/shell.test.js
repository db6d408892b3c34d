// biome-ignore-all lint/suspicious/noTemplateCurlyInString: These texts are a shell's.
import test from 'ava';
import { reworded } from '../../../../../helpers/recordings.js';

import { bash, failed, finds, inspect, mends, python } from './one-hook.js';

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

test(finds, failed, '[[ -f a ]]', { shell: 'bash' });

test("where the machine's sh is bash, its syntax is only a note", async (t) => {
  const edit = (recording) => reworded(recording, 'shell /bin/sh', 'shell /bin/sh 0');
  const { findings } = await inspect(t, '[[ -f a ]]', { edit });
  t.like(findings, [
    { severity: 'note', evidence: 'A stand-in ran under /bin/sh, which on this machine took [[ … ]].' },
  ]);
});
