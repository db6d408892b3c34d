import Anthropic from '@anthropic-ai/sdk';
import test from 'ava';
import { openRelay } from '#src/model/relay.js';
import { answering, cutting, deadUrl, refuse, replyEvents, serve, streamHeaders } from '../../helpers/servers.js';
import { connect, question } from './connect.js';

const secret = 'made-up-secret-0123456789';
const greet = answering(() => 'Hi');

async function relayTo(t, handle, { variable = 'ANTHROPIC_API_KEY', maxCost } = {}) {
  const upstream = await serve(t, handle);
  const relay = openRelay({ [variable]: secret, ANTHROPIC_BASE_URL: `${upstream.url}/team/` }, maxCost);
  return { upstream, relay, ...(await connect(t, relay.forSession(), 'session-key')) };
}

const authorises = test.macro(async (t, variable, expected) => {
  const { upstream, ask, server } = await relayTo(t, greet, { variable });
  t.like(
    await ask({
      headers: { 'anthropic-version': '2023-06-01', 'anthropic-beta': 'future-2099', 'x-claude-code-session-id': 's' },
    }),
    {
      content: [{ text: 'Hi' }],
    },
  );
  const headers = {
    'anthropic-version': '2023-06-01',
    'anthropic-beta': 'future-2099',
    'x-claude-code-session-id': 's',
    ...expected,
  };
  t.like(upstream.requests[0], { url: '/team/v1/messages', headers, body: question });
  t.false(JSON.stringify(server.exchanges).includes(secret));
});
const bearer = { authorization: `Bearer ${secret}`, 'x-api-key': undefined };
test('an API key', authorises, 'ANTHROPIC_API_KEY', { 'x-api-key': secret, authorization: undefined });
test("a gateway's token", authorises, 'ANTHROPIC_AUTH_TOKEN', bearer);
test("a subscriber's token", authorises, 'CLAUDE_CODE_OAUTH_TOKEN', {
  ...bearer,
  'anthropic-beta': 'future-2099,oauth-2025-04-20',
});

test('a stream is passed on as it comes, with its headers', async (t) => {
  const events = replyEvents(question.model, 'Hi');
  let finish;
  const { client } = await relayTo(t, (_request, response) => {
    response.writeHead(200, streamHeaders).write(events.slice(0, 4).join(''));
    finish = () => response.end(events.slice(4).join(''));
  });
  // The upstream ends only once its first text has arrived here.
  const stream = client()
    .messages.stream(question)
    .on('text', () => finish());
  t.like(await stream.finalMessage(), { usage: { output_tokens: 200 } });
  t.is(stream.request_id, 'req_1');
});

test('a caller without the session key, or on another path, spends nothing', async (t) => {
  const { upstream, client, server } = await relayTo(t, greet);
  t.like(await t.throwsAsync(client('placeholder').messages.create(question)), { status: 401 });
  t.like(await t.throwsAsync(client().post('/v1/messages/batches', { body: {} })), { status: 404 });
  t.is(upstream.requests.length, 0);
  t.is(server.exchanges.length, 1);
});

test('an error passes through with its status, headers and body', async (t) => {
  const { ask, relay, server } = await relayTo(t, refuse(429, 'rate_limit_error', 'Slow down'));
  const error = await t.throwsAsync(ask(), { instanceOf: Anthropic.RateLimitError });
  t.deepEqual([error.headers.get('retry-after'), error.error.error.message], ['0', 'Slow down']);
  t.regex(server.exchanges[0].fault, /429 \(rate_limit_error: Slow down\)/);
  t.is(relay.closed, undefined);
});

test('a rejected credential closes the relay, and an echo of it is redacted', async (t) => {
  const { ask, relay, upstream } = await relayTo(t, refuse(401, 'authentication_error', `Bad key ${secret}`));
  t.like(await t.throwsAsync(ask()), { status: 401, error: { error: { message: 'Bad key [redacted]' } } });
  await t.throwsAsync(ask());
  t.is(upstream.requests.length, 1);
  t.regex(relay.closed, /rejected the credential in ANTHROPIC_API_KEY\. Set /);
});

test('a secret that is split between two chunks of a stream is redacted', async (t) => {
  const text = replyEvents(question.model, `It is ${secret}`).join('');
  const cut = text.indexOf(secret) + 5;
  const { ask } = await relayTo(t, (_request, response) => {
    response
      .writeHead(200, streamHeaders)
      .write(text.slice(0, cut), () => setTimeout(() => response.end(text.slice(cut)), 50));
  });
  t.like(await ask(), { content: [{ text: 'It is [redacted]' }] });
});

test('a cut stream is cut for the client too, and still counted', async (t) => {
  const { ask, server } = await relayTo(t, cutting);
  await t.throwsAsync(ask());
  await server.close();
  t.regex(server.exchanges[0].fault, /stream was cut/);
  t.is(server.exchanges[0].tokens.input, 1000);
});

test('a redirect is not followed', async (t) => {
  const elsewhere = await serve(t, greet);
  const { ask } = await relayTo(t, (_request, response) => response.writeHead(307, { location: elsewhere.url }).end());
  t.like(await t.throwsAsync(ask()), { status: 502 });
  t.is(elsewhere.requests.length, 0);
});

test('an upstream that is down is named', async (t) => {
  const url = await deadUrl(t);
  const { ask } = await connect(t, openRelay({ ANTHROPIC_API_KEY: secret, ANTHROPIC_BASE_URL: url }).forSession());
  await t.throwsAsync(ask(), { message: new RegExp(`${url} gave no answer`) });
});

test('spend and requests are bounded', async (t) => {
  const cheap = await relayTo(t, greet, { maxCost: 0.003 });
  await cheap.ask();
  await cheap.ask();
  await t.throwsAsync(cheap.ask(), { message: /spending limit of \$0\.003/ });
  t.like(cheap.server.exchanges[0], { tokens: { input: 1000, output: 200 }, cost: 0.002 });

  const endless = await relayTo(t, greet);
  for (let turn = 0; turn < 30; turn++) await endless.ask();
  await t.throwsAsync(endless.ask(), { message: /limit of 30 live requests/ });
});
