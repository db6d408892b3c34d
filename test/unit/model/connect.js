import Anthropic from '@anthropic-ai/sdk';
import { startServer } from '#src/model/server.js';
import { anthropicMessages as protocol } from '#src/protocol/anthropic-messages/index.js';

export const question = { model: 'claude-haiku-4-5', max_tokens: 10, messages: [{ role: 'user', content: 'Hello' }] };

/** Starts a model server, and connects the official SDK to it. */
export async function connect(t, respond, key) {
  const server = await startServer({ protocol, respond, key, place: () => ({ thread: 'main' }) });
  t.teardown(() => server.close());
  const client = (apiKey = 'session-key') =>
    new Anthropic({ baseURL: server.url, apiKey, authToken: null, maxRetries: 0 });
  return { server, client, ask: (options) => client().messages.stream(question, options).finalMessage() };
}
