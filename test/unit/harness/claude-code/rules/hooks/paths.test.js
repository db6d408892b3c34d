// biome-ignore-all lint/suspicious/noTemplateCurlyInString: These texts are a shell's.
import test from 'ava';

import { after, badPath, bash, finds, inspect, mends } from './one-hook.js';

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

test("a path in one person's home is an error only where it loses a guard", async (t) => {
  const severityOf = async (...args) => (await inspect(t, ...args)).findings.map(({ severity }) => severity);
  t.deepEqual(await severityOf('/Users/ann/shop/guard.sh'), ['error']);
  t.deepEqual(await severityOf('cat >> /Users/ann/shop/log'), ['warning']);
  t.deepEqual(await severityOf('/Users/ann/shop/format.sh', after), ['warning']);
});
