import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { lookUpHooks } from '#src/harness/copilot/config/matchers.js';
import { argumentsFor, conflictIn } from '#src/harness/copilot/launch/command.js';
import { locks } from '#src/harness/copilot/launch/locks.js';
import { judgeCalls } from '#src/harness/copilot/read/calls.js';
import { readHooks } from '#src/harness/copilot/read/hooks.js';
import { skillsIn } from '#src/harness/copilot/read/listing.js';
import { takeMemory } from '#src/harness/copilot/read/memory.js';
import { lockDown } from '#src/investigate/lockdown.js';
import { emptyRequest } from '#src/protocol/request.js';

for (const [keys, said] of [
  [{ settings: { skillOverrides: {} } }, /disabledSkills/],
  [{ env: { COPILOT_OFFLINE: 'false' } }, /With COPILOT_OFFLINE/],
  [{ env: { COPILOT_PROVIDER_BASE_URL: 'http://127.0.0.1:1' } }, /With COPILOT_PROVIDER_BASE_URL/],
  [{ flags: { 'share-gist': true } }, /With --share-gist/],
  [{ args: ['-C', 'sub'] }, /Write cwd/],
  [{ flags: { prompt: 'Go.' } }, /Write prompt/],
  [{ tools: [], flags: { 'available-tools': 'view' } }, /Keep one/],
  [{ instructions: ['a.md'], flags: { 'no-custom-instructions': true } }, /would drop it/],
  [{ env: { COPILOT_HOME: '/elsewhere' } }, /under \$PROBE_ROOT/],
])
  test(`a row with ${JSON.stringify(keys)} is refused`, (t) => t.regex(conflictIn({ ...blankRow, ...keys }), said));

test('a row may repeat what probe sets, and move the home within the cell', (t) => {
  t.is(conflictIn({ ...blankRow, env: { COPILOT_OFFLINE: 'true', COPILOT_HOME: '$PROBE_ROOT/own' } }), undefined);
});

test('an empty list of tools is passed as a name that no tool has', (t) => {
  t.true(argumentsFor({ ...blankRow, tools: [] }).includes('--available-tools=none'));
});

const skillsOf = (system) => skillsIn({ ...emptyRequest, system: [system] });
const entry = '<skill>\n  <name>a</name>\n  <description>Keeps &lt;b&gt; &amp; c.</description>\n</skill>\n';

test('the skills over the budget are offered without a description', (t) => {
  const named = 'Additional skills available (invoke by name): b, c\n';
  t.deepEqual(skillsOf(`<available_skills>\n${entry}${named}</available_skills>\n</tools>`), [
    { name: 'a', description: 'Keeps <b> & c.' },
    { name: 'b' },
    { name: 'c' },
  ]);
});

test('a listing in an unknown form is null, and one in an instruction file is none', (t) => {
  t.is(skillsOf('<available_skills>\n- a: b\n</available_skills>\n</tools>'), null);
  t.deepEqual(skillsOf(`</tools>\n<custom_instruction>\n<available_skills>\n${entry}</available_skills>\n`), []);
});

const wrapped = (text) => `\n<custom_instruction>\n${text}\n</custom_instruction>\n`;
function memoryOf(system, files, before = {}, after = before) {
  const workspace = { before: { files: before }, after: { files: after } };
  const { pieces, rest, isKnown } = takeMemory(system, { root: '/cell', row: blankRow, files, workspace });
  const size = pieces.reduce((sum, { text }) => sum + text.length, rest.length);
  return { files: pieces.map(({ file }) => file), isKnown, isWhole: size === system.length };
}

test('of two instruction files with one text, the first is taken', (t) => {
  const files = { '/cell/AGENTS.md': '\uFEFFSame\r\nline', '/cell/CLAUDE.md': 'Same\r\nline' };
  t.deepEqual(memoryOf(wrapped('Same\r\nline'), files), { files: ['AGENTS.md'], isKnown: true, isWhole: true });
});

test('a rule is not loaded because an instruction file has its line', (t) => {
  const files = {
    '/cell/AGENTS.md': 'One.\n\nTwo.',
    '/cell/.claude/rules/a.md': 'Two.',
    '/cell/.claude/rules/b.md': 'Three.',
  };
  t.deepEqual(memoryOf(`${wrapped('One.\n\nTwo.')}\nThree.\n\n`, files).files, ['AGENTS.md', '.claude/rules/b.md']);
});

test('a text of no known file leaves the instruction files unknown', (t) => {
  t.like(memoryOf(wrapped('Other.'), { '/cell/AGENTS.md': 'One.' }), { isKnown: false, isWhole: true });
});

test('a rule that the session rewrote leaves the instruction files unknown, and one that it added does not', (t) => {
  const files = { '/cell/workspace/.claude/rules/a.md': 'New.' };
  const after = { '.claude/rules/a.md': 'new' };
  t.false(memoryOf('Old.\n', files, { '.claude/rules/a.md': 'old' }, after).isKnown);
  t.true(memoryOf('Other.\n', files, {}, after).isKnown);
});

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

test('an import stands in the middle of its line, and a skipped one is not loaded', (t) => {
  const inner = '\n\n<imported_custom_instruction source="/cell/b.md">\nB\n</imported_custom_instruction>';
  const outer = `\n\n<imported_custom_instruction source="/cell/a.md">\nA @b.md${inner}\n</imported_custom_instruction>`;
  const skipped = '\n\n<imported_custom_instruction source="/cell/c.md" skipped="already-loaded" />';
  t.deepEqual(
    memoryOf(wrapped(`See @a.md${outer} and @c.md${skipped} too.`), { '/cell/AGENTS.md': 'See @a.md and @c.md too.' }),
    {
      files: ['AGENTS.md', 'a.md', 'b.md', undefined],
      isKnown: true,
      isWhole: true,
    },
  );
});

for (const [code, message, outcome] of [
  ['denied', 'Permission denied by a PermissionRequest hook: nope', 'denied-by-hook'],
  ['denied', 'Permission to search this path was denied.', 'denied-by-rule'],
  ['failure', "Command not executed. The 'kill' command must specify at least one numeric PID.", 'denied'],
])
  test(`"${message}" is ${outcome} in an error, and ok as a command's output`, (t) => {
    const call = { id: '1', name: 'bash', input: {}, result: message };
    const judge = (data) =>
      judgeCalls([call], [{ type: 'tool.execution_complete', data: { toolCallId: '1', ...data } }], [])[0].outcome;
    t.is(judge({ success: false, error: { code, message } }), outcome);
    t.is(judge({ success: true, shellExecution: { exitCode: 0 } }), 'ok');
  });

test("lockdown joins the other skills into one list, with the row's own", async (t) => {
  const run = async ([{ row }]) => {
    const left = ['kept', 'a', 'b', 'own'].filter((name) => !row.settings.disabledSkills.includes(name));
    const facts = { 'skills.offered': left, 'skills.callable': left, 'calls.ok': ['kept'] };
    return [{ error: null, facts, warnings: [] }];
  };
  const row = { ...blankRow, settings: { disabledSkills: ['own'] } };
  const { verified, settings } = await lockDown({ row, allow: ['kept'], target: {}, locks, run });
  t.true(verified);
  t.deepEqual(settings, { disabledSkills: ['own', 'a', 'b'] });
});
