import test from 'ava';
import { scriptedModel } from '#src/model/scripted.js';
import { anthropicMessages as protocol } from '#src/protocol/anthropic-messages/index.js';
import { connect, question } from './connect.js';

test('a large request is recorded whole, without its key', async (t) => {
  const { server, client } = await connect(t, scriptedModel(protocol, { script: [], children: {} }, {}));
  const messages = [{ role: 'system', content: 'é'.repeat(200_000) }];
  await client().messages.create({ ...question, messages });
  t.deepEqual(server.exchanges[0].body.messages, messages);
  t.false(JSON.stringify(server.exchanges).includes('session-key'));
});
