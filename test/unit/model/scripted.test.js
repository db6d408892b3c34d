import test from 'ava';
import { spellCall } from '#src/harness/claude-code/launch/steps.js';
import { scriptedModel } from '#src/model/scripted.js';
import { anthropicMessages as protocol } from '#src/protocol/anthropic-messages/index.js';
import { connect, question } from './connect.js';

test('the official SDK reads scripted replies, streamed or not, and a spent script says done', async (t) => {
  const script = [[{ say: 'First.' }, { tool: 'Read', input: { file_path: 'a' } }], [{ skill: 'x' }]];
  const { ask, client } = await connect(
    t,
    scriptedModel(protocol, { script, children: {} }, { spell: (call) => spellCall(call, {}) }),
  );
  t.like(await ask(), {
    stop_reason: 'tool_use',
    content: [{ text: 'First.' }, { name: 'Read', input: { file_path: 'a' } }],
  });
  t.like(await client().messages.create(question), { content: [{ name: 'Skill', input: { skill: 'x' } }] });
  t.like(await ask(), { stop_reason: 'end_turn', content: [{ text: 'done' }] });
});
