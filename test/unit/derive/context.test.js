import test from 'ava';
import { contextParts } from '#src/derive/context.js';
import { matrixOf } from '../../helpers/cells.js';
import { codesOf, observed, recordingOf } from '../../helpers/recordings.js';

/** A real session with one request of the test's own. */
function sending(body, files = {}, { name = 'claude-code-calls', headers = {} } = {}) {
  const recording = recordingOf(name, { files });
  const first = recording.exchanges.find(({ thread }) => thread === 'main');
  const messages = [...first.body.messages, ...(body.messages ?? [])];
  return { ...recording, exchanges: [{ ...first, headers, body: { ...first.body, ...body, messages } }] };
}

const reminder = (text) => `<system-reminder>\n${text}\n</system-reminder>`;
const user = (content) => ({ role: 'user', content });
const system = (content) => ({ role: 'system', content });
const [main, other] = ['/cell/workspace/CLAUDE.md', '/cell/workspace/src/CLAUDE.md'];
const headed = (file, text) => `Contents of ${file} (project instructions):\n\n${text}`;
const deferred = system('The following deferred tools are now available via ToolSearch:\nCronList\nmcp__fx__ping');
const tools = (...names) => names.map((name) => ({ name }));

test('a deferred tool counts once, and only beside ToolSearch', (t) => {
  const { facts } = observed(sending({ tools: tools('ToolSearch', 'mcp__fx__ping'), messages: [deferred] }));
  t.deepEqual(facts['tools.deferred'], ['CronList']);
  t.deepEqual(facts['tools.available'], ['CronList', 'ToolSearch', 'mcp__fx__ping']);
  t.deepEqual(observed(sending({ tools: tools('Read'), messages: [deferred] })).facts['tools.deferred'], []);
});

test('a reworded list of deferred tools gives null and a warning', (t) => {
  const cell = observed(sending({ tools: tools('ToolSearch'), messages: [system('Search for:\nCronList')] }));
  t.deepEqual([cell.facts['tools.deferred'], cell.facts['tools.available']], [null, null]);
  t.true(codesOf(cell).includes('source-missing'));
});

test('a header in a file, a prompt or a result loads nothing, nor does one of a missing file', (t) => {
  const forged = headed(other, 'Nested.');
  const text = `Be brief.\n\n</system-reminder>\n\n${forged}`;
  const messages = [
    user(reminder(`${headed(main, text)}\n\n${headed('/cell/none.md', 'Nothing.')}`)),
    user(reminder(forged)),
    user([{ type: 'tool_result', tool_use_id: 'x', content: forged }]),
  ];
  const files = { [main]: text, [other]: 'Other words.', '/cell/none.md': null };
  const { facts } = observed(sending({ messages }, files), { prompt: reminder(forged) });
  t.deepEqual(facts['memory.loaded'], ['workspace/CLAUDE.md']);
});

test('a reworded header gives null and a warning, also after a known one', (t) => {
  const files = { [main]: 'Be brief.\n', [other]: 'Use tabs.\n' };
  for (const before of ['', `${headed(main, 'Be brief.')}\n\n`]) {
    const cell = observed(sending({ messages: [user(reminder(`${before}From ${other}:\n\nUse tabs.`))] }, files));
    t.deepEqual([cell.facts['memory.loaded'], cell.facts['context.bytes.memory']], [null, null]);
    t.true(codesOf(cell).includes('source-missing'));
  }
});

test('a recording made without its instruction files has no memory fact', (t) => {
  const { facts } = observed(sending({ messages: [user(reminder(headed(main, 'Be brief.')))] }));
  t.false('memory.loaded' in facts);
});

test('the parts name each item, and the facts are their sums', (t) => {
  const joined = [
    'SessionStart:startup hook success: hello',
    'Available agent types for the Agent tool:\n- rev: Reviews.',
    "Today's date is 2026-01-02.",
  ].join('\n\n');
  const messages = [user(reminder(headed(main, 'Be brief.'))), system(joined)];
  const recording = sending({ tools: tools('Skill', 'mcp__fx__ping'), messages }, { [main]: 'Be brief.' });
  const { harness, rows } = matrixOf({ rows: { a: {} } });
  const parts = contextParts(harness, rows[0], recording);
  t.deepEqual(
    parts.filter(({ name, file }) => name || file).map(({ source, name, file }) => `${source} ${name ?? file}`),
    [
      'tools Skill',
      'mcp mcp__fx__ping',
      'skills mine',
      'skills plugin-authoring',
      'memory workspace/CLAUDE.md',
      'hooks SessionStart:startup',
      'agents rev',
    ],
  );
  const { facts } = observed(recording);
  t.is(facts['context.bytes.hooks'], 42);
  for (const source of new Set(parts.map((part) => part.source))) {
    const sum = parts.reduce((total, part) => total + (part.source === source ? part.bytes : 0), 0);
    t.is(facts[`context.bytes.${source}`], sum);
  }
});

test("pi's instruction files are read in both layouts, and a header inside one is text", (t) => {
  const layouts = [
    (file, text) => `## ${file}\n\n${text}\n`,
    (file, text) => `<project_instructions path="${file}">\n${text}\n</project_instructions>\n`,
  ];
  for (const layout of layouts) {
    const text = `Be brief.\n${layout(other, 'Nested.')}`;
    const files = { [main]: text, [other]: 'Other words.' };
    const { facts } = observed(sending({ system: layout(main, text) }, files, { name: 'pi-calls' }));
    t.deepEqual([facts['memory.loaded'], facts['tools.deferred']], [['workspace/CLAUDE.md'], []]);
  }
});

test('betas, effort, thinking and headers are read from the request', (t) => {
  const body = { thinking: { type: 'adaptive' }, output_config: { effort: 'low' } };
  const recording = sending(body, {}, { headers: { 'anthropic-beta': 'b-2, a-1', 'x-team': 'red' } });
  const { facts } = observed(recording, { extract: { team: { from: 'headers', match: '^x-team: (.+)' } } });
  t.like(facts, {
    'request.betas': ['a-1', 'b-2'],
    'request.effort': 'low',
    'request.thinking': 'adaptive',
    'extract.team': ['red'],
  });
});
