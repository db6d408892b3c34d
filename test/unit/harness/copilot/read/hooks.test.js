import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { lookUpHooks, readHooks } from '#src/harness/copilot/read/hooks.js';

test('a silent hook has run only where its matcher fits', (t) => {
  const toolCalls = ['bash', 'view', 'skill'].map((name) => ({ id: name, name }));
  const transcript = [
    { type: 'hook.start', data: { hookInvocationId: '1', hookType: 'preToolUse', input: { toolCalls } } },
    { type: 'hook.end', data: { hookInvocationId: '1', hookType: 'preToolUse', success: true } },
  ];
  t.deepEqual(
    readHooks(transcript, (_event, tool) => ({ bash: true, view: false })[tool]),
    [
      { name: 'preToolUse:bash', outcome: 'ok' },
      { name: 'preToolUse:skill', outcome: 'ok', isUncertain: true },
    ],
  );
});

test('a hook that Copilot does not load has not run, though its matcher fits', (t) => {
  const on = (matcher, more) => ({ type: 'command', matcher, bash: 'true', ...more });
  const fileOf = (hooks, more) => JSON.stringify({ version: 1, hooks, ...more });
  const folder = '/cell/workspace/.github/hooks';
  const files = {
    [`${folder}/taken.json`]: fileOf({
      preToolUse: [on('taken'), on('empty', { bash: undefined }), on('prompt', { type: 'prompt' })],
      pretooluse: [on('misspelt')],
    }),
    [`${folder}/off.json`]: fileOf({ preToolUse: [on('off')] }, { disableAllHooks: true }),
    [`${folder}/comma.json`]: fileOf({ preToolUse: [on('comma')] }).replace(']', ',]'),
    '/cell/workspace/app/.github/hooks/below.json': fileOf({ preToolUse: [on('below')] }),
    '/cell/home/.copilot/logs/process-1.log': `Invalid hook configuration in ${folder}/comma.json: Invalid JSON`,
  };
  const row = { ...blankRow, trusted: true, cwd: 'workspace/app' };
  const lookUp = lookUpHooks({ row, root: '/cell', files, folders: ['/cell/workspace/.git'], launch: { command: [] } });
  t.deepEqual(
    ['taken', 'empty', 'prompt', 'misspelt', 'off', 'comma', 'below'].filter(
      (tool) => lookUp('preToolUse', tool) !== false,
    ),
    ['taken'],
  );
});

for (const [hookType, key] of [
  ['subagentStart', 'agentName'],
  ['preCompact', 'trigger'],
  ['notification', 'notificationType'],
])
  test(`the matcher of a silent ${hookType} hook is held against ${key}`, (t) => {
    const transcript = ['fits', 'other'].flatMap((id) => [
      { type: 'hook.start', data: { hookInvocationId: id, hookType, input: { [key]: id } } },
      { type: 'hook.end', data: { hookInvocationId: id, hookType, success: true } },
    ]);
    t.deepEqual(
      readHooks(transcript, (_event, name) => name === 'fits'),
      [{ name: hookType, outcome: 'ok' }],
    );
  });

test('a hook that timed out is put down to the first call that went ahead', (t) => {
  const toolCalls = ['bash', 'view'].map((name) => ({ id: name, name }));
  const end = { success: false, error: { message: 'Timed out' }, output: { bash: 'Denied by preToolUse hook: no' } };
  const transcript = [
    { type: 'hook.start', data: { hookInvocationId: '1', input: { toolCalls } } },
    { type: 'hook.end', data: { hookInvocationId: '1', hookType: 'preToolUse', ...end } },
  ];
  t.deepEqual(
    readHooks(transcript, () => true).map(({ name, outcome }) => `${name} ${outcome}`),
    ['preToolUse:bash blocked', 'preToolUse:view failed'],
  );
});
