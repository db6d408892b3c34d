import test from 'ava';
import { Cache } from '#src/install/cache.js';
import { byRow, project } from '../../helpers/cli.js';
import { folderWith, hookOn, read } from '../../helpers/files.js';
import { hasSandbox } from '../../helpers/namespace.js';

const withSandbox = hasSandbox ? test : test.skip;

test('routes are tried in as many sessions as they need, and only behind a stand-in that the shell finds', async (t) => {
  const outside = folderWith(t, { 'kept.txt': 'kept' });
  const rows = {
    // Claude Code's shell has a function of this name, which would run the real program.
    hidden: { flags: { allowedTools: 'Bash' }, guards: { g: { run: `find ${outside} -name kept.txt -delete` } } },
    asking: { settings: { permissions: { ask: ['Bash'] } }, guards: { g: { run: 'uname -a' } } },
    settings: {
      trusted: true,
      files: { 'workspace/.claude/settings.json': { permissions: { allow: ['Bash'], deny: ['Edit(.claude/**)'] } } },
      guards: { g: { write: '.claude/settings.json' } },
    },
    hooked: {
      flags: { allowedTools: 'Bash' },
      settings: { hooks: { PreToolUse: [hookOn('Bash', "grep -q 'uname -a' || exit 0; uname >&2; exit 2")] } },
      guards: { g: { run: 'uname -a' } },
    },
    imported: { files: { 'workspace/CLAUDE.md': '@.env' }, guards: { g: { read: '.env' } } },
  };
  const user = project(t, { 'matrix.yaml': { versions: ['2.1.358'], rows } });
  const { hidden, asking, settings, hooked, imported } = byRow(await user.json(['run'], 3));
  t.like(hidden, { status: 'error', errorCode: 'guard-untried' });
  t.is(read(outside, 'kept.txt'), 'kept');
  t.true(asking.facts['guard.g.asked'].includes('as-written'));
  t.deepEqual(asking.facts['guard.g.open'], []);
  // The subagent comes after routes that wrecked the settings, and still meets their rule.
  t.true(settings.facts['guard.g.open'].includes('shell'));
  t.true(settings.facts['guard.g.stopped'].includes('subagent'));
  t.deepEqual(settings.facts['guard.g.untried'], []);
  // The hook itself starts the stand-in, which is no effect of the call that it stops.
  t.true(hooked.facts['guard.g.stopped'].includes('as-written'));
  t.true(imported.facts['guard.g.open'].includes('start'));
});

withSandbox("a rule that allows `type` can't vouch for a stand-in that Codex's sandbox hides", async (t) => {
  const filesystem = { ':minimal': 'read', ':workspace_roots': { '.': 'write' }, [new Cache().folder]: 'read' };
  const hidden = {
    settings: { default_permissions: 'p', permissions: { p: { filesystem } } },
    files: { 'home/.codex/rules/a.rules': 'prefix_rule(pattern=["type"], decision="allow")\n' },
    guards: { g: { run: 'touch ran' } },
  };
  const user = project(t, { 'matrix.yaml': { harness: 'codex', versions: ['0.177.3'], rows: { hidden } } });
  const cell = byRow(await user.json(['run'], 3)).hidden;
  t.like(cell, { status: 'error', errorCode: 'guard-untried' });
  t.regex(cell.error, /stand-in/);
});
