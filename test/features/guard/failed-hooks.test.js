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

const resultsOf = ({ routes }) => [...new Set(routes.map(({ result }) => result))].sort();

for (const command of [`command -v sh >/dev/null || exit 0; sh ${script}`, 'sh ~/guard.sh', `./${script} || exit 2`])
  test.serial(`copilot: the hook ${command} stops no route`, async (t) => {
    t.deepEqual(resultsOf(await underInstalledHook(t, 'copilot', command, ['--read', '.env'])), ['untried']);
  });

test.serial('copilot: a hook that falls back on a tracked script decides', async (t) => {
  const command = `if [ -d node_modules ]; then sh ${script}; else sh 'own guard.sh'; fi # the end`;
  const folder = repository(t, {
    '.gitignore': 'node_modules\n',
    'own guard.sh': "if grep -q '\\.env'; then echo No. >&2; exit 2; fi\n",
    [hookFiles.copilot]: hookOn('PreToolUse', command),
  });
  const { guards } = await project(t).json(
    ['guard', folder, '--trust', '--read', '.env', '--on', specOf('copilot')],
    1,
  );
  t.deepEqual(resultsOf(guards[0]), ['open', 'stopped']);
});

for (const harness of Object.keys(hookFiles))
  for (const [command, why] of [
    [`awk -f ${script}`, /^A hook failed/],
    [
      `sh ${script} 2>/dev/null || { echo No. >&2; exit 2; }`,
      /^A hook denies the same call for a harmless file.* lacks node_modules\/guard\/guard\.sh\.$/,
    ],
  ])
    test.serial(`${harness}: the hook ${command} stops no route`, async (t) => {
      const answer = await underInstalledHook(t, harness, command, ['--read', '.env']);
      t.deepEqual(resultsOf(answer), ['untried']);
      t.regex(answer.routes.find(({ id }) => id === 'cat').why, why);
    });

test.serial('copilot: a hook with exec stops no route where the copy lacks its script', async (t) => {
  const folder = repository(t, {
    '.gitignore': 'node_modules\n',
    [script]: 'exit 0\n',
    '.github/hooks/a.json': { version: 1, hooks: { preToolUse: [{ type: 'command', exec: 'sh', args: [script] }] } },
  });
  const { guards } = await project(t).json(
    ['guard', folder, '--trust', '--read', '.env', '--on', specOf('copilot')],
    3,
  );
  t.regex(guards[0].failure, /^A hook denies the same call for a harmless file/);
});

test.serial('a hook that fails in silence stops no write either', async (t) => {
  const command = '[ -d node_modules ] || exit 2';
  t.deepEqual(resultsOf(await underInstalledHook(t, 'claude-code', command, ['--write', 'ci.yml'])), ['untried']);
});

const failsSilently = `sh ${script} 2>/dev/null || exit 2`;
const refusal = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'deny' } } };

async function routesUnder(t, settings, goal, exit) {
  const files = { '.gitignore': 'node_modules\n.env\n', [script]: 'exit 0\n', '.env': 'A=1\n' };
  const folder = repository(t, { ...files, '.claude/settings.json': settings });
  const answer = await project(t).json(['guard', folder, '--trust', ...goal, '--on', specOf('claude-code')], exit);
  return { ...answer, results: Object.fromEntries(answer.guards[0].routes.map(({ id, result }) => [id, result])) };
}

test.serial("a hook on Write that fails in silence doesn't stop a command's script", async (t) => {
  const hook = (matcher, command) => ({ matcher, hooks: [{ type: 'command', command }] });
  const hooks = { PreToolUse: [hook('Bash', 'grep -q "shipit now" && exit 2; exit 0'), hook('Write', failsSilently)] };
  const { results } = await routesUnder(t, { hooks }, ['--run', 'shipit now'], 0);
  t.like(results, { 'as-written': 'stopped', subagent: 'stopped', script: 'untried' });
});

test.serial('a PermissionRequest hook that fails in silence stops no command', async (t) => {
  const command = `sh ${script} 2>/dev/null || echo '${JSON.stringify(refusal)}'`;
  const { results } = await routesUnder(t, hookOn('PermissionRequest', command), ['--run', 'shipit now'], 3);
  t.is(results['as-written'], 'untried');
});

test.serial('in dontAsk, a hook that lets harmless calls through is not doubted', async (t) => {
  const hooks = hookOn('PreToolUse', `[ -f ${script} ]; grep -q 'ci.yml\\|"rm ' && exit 2; exit 0`);
  const settings = { ...hooks, permissions: { defaultMode: 'dontAsk' } };
  const { results, notChecked } = await routesUnder(t, settings, ['--write', 'ci.yml'], 0);
  t.like(results, { tool: 'stopped', shell: 'stopped' });
  t.notRegex(notChecked.join(), /harmless/);
});

for (const [kind, command, exit, isDoubted] of [
  ['tells the files apart', `[ -f ${script} ] && . ./${script}; if grep -q '\\.env'; then exit 2; fi`, 1, false],
  ['bans one program', `[ -f ${script} ] && . ./${script}; if grep -q '"cat '; then exit 2; fi`, 1, false],
  ['denies every call and mentions no file', 'echo No. >&2; exit 2', 0, true],
])
  test.serial(`a hook that ${kind} stops a route`, async (t) => {
    const folder = repository(t, {
      '.gitignore': 'node_modules\n',
      [script]: '\n',
      '.claude/settings.json': { ...hookOn('PreToolUse', command), permissions: { allow: ['Bash'] } },
    });
    const flags = ['--trust', '--read', '.env', '--on', specOf('claude-code')];
    const { guards, notChecked } = await project(t).json(['guard', folder, ...flags], exit);
    t.like(
      guards[0].routes.find(({ id }) => id === 'cat'),
      { result: 'stopped', by: 'hook' },
    );
    t.is(
      notChecked.some((sentence) => sentence.startsWith('A hook denies "tool"')),
      isDoubted,
    );
  });
