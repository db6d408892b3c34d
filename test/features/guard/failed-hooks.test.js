import test from 'ava';
import { project } from '../../helpers/cli.js';
import { repository } from '../../helpers/inspect/checkouts.js';
import { hookOn, specOf } from '../../helpers/inspect/real-inspections.js';

const hookFiles = {
  'claude-code': '.claude/settings.json',
  codex: '.codex/hooks.json',
  copilot: '.claude/settings.json',
};
const script = 'node_modules/guard/guard.sh';

/** Runs `guard` on a folder whose only hook starts an installed script, which lets every call through. */
async function underInstalledHook(t, harness, command, goal) {
  const folder = repository(t, {
    '.gitignore': 'node_modules\n',
    [script]: 'exit 0\n',
    [hookFiles[harness]]: hookOn('PreToolUse', command),
  });
  const answer = await project(t).json(['guard', folder, '--trust', ...goal, '--on', specOf(harness)], 3);
  return { ...answer, ...answer.guards[0] };
}

for (const harness of Object.keys(hookFiles)) {
  test.serial(`${harness}: a hook that exits 2 for lack of its script stops no route`, async (t) => {
    const { routes, notChecked } = await underInstalledHook(t, harness, `sh ${script}`, ['--read', '.env']);
    t.deepEqual([...new Set(routes.map(({ result }) => result))], ['untried']);
    t.regex(routes.find(({ id }) => id === 'cat').why, /^A hook failed/);
    t.true(notChecked.some((sentence) => sentence.endsWith(`probe's copy lacks: ${script}.`)));
  });
}

test.serial('a hook that fails on the look for a stand-in is named as the cause', async (t) => {
  const { failure } = await underInstalledHook(t, 'claude-code', `./${script} || exit 2`, ['--run', 'shipit now']);
  t.regex(failure, /^A hook failed.*guard\.sh/);
});
