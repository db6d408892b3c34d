import { once } from 'node:events';
import http from 'node:http';
import test from 'ava';
import { execa } from 'execa';
import { openRelay } from '#src/model/relay.js';
import { costOf } from '#src/protocol/anthropic-messages/pricing.js';
import { byRow, project } from '../helpers/cli.js';
import { filesIn, folderWith, read } from '../helpers/files.js';
import { answering, refuse, serve } from '../helpers/servers.js';

const run = ['run', '--on', '2.1.358', '--live', '--jobs', '1'];
const key = { ANTHROPIC_API_KEY: 'made-up-secret-0123456789' };
const noProxies = { http_proxy: '', https_proxy: '', no_proxy: '', HTTP_PROXY: '', HTTPS_PROXY: '', NO_PROXY: '' };
const rounded = (dollars) => Number(dollars.toFixed(6));

async function live(t, handle, rows) {
  const upstream = await serve(t, handle);
  const env = { ...key, ...noProxies, ANTHROPIC_BASE_URL: upstream.url };
  return { upstream, ...project(t, { 'matrix.yaml': { rows } }, env) };
}

test.serial("costs are the harness's own, and a 403 fails only its model's cell", async (t) => {
  const usage = { input_tokens: 1000, cache_read_input_tokens: 10_000, server_tool_use: { web_search_requests: 2 } };
  const extract = { own: { from: 'stdout', match: '"total_cost_usd":([\\d.]+)' } };
  const models = ['haiku', 'sonnet', 'opus', 'claude-sonnet-5-5', 'claude-sonnet-4-5', 'gateway-x'];
  const { json } = await live(
    t,
    (request, response) =>
      (request.body.model.includes('haiku') ? refuse(403, 'permission_error', 'No') : answering(() => 'Hi', usage))(
        request,
        response,
      ),
    Object.fromEntries(models.map((model) => [model, { model, tools: [], extract }])),
  );
  const { haiku, 'gateway-x': unknown, ...known } = byRow(await json(run, 3));
  t.regex(haiku.error, /403/);
  for (const cell of Object.values(known)) {
    t.is(rounded(cell.cost), rounded(Number(cell.facts['extract.own'])), cell.row);
    t.notRegex(JSON.stringify(cell.warnings), /No price/);
  }
  t.is(rounded(unknown.cost), 0.065);
  t.regex(JSON.stringify(unknown.warnings), /No price/);
  t.is(costOf('claude-opus-5-6', { input: 1_000_000, output: 0, cacheRead: 0, cacheWrite: 0 }), 4);
});

test("a guess holds the limit until the harness's figure covers every request", (t) => {
  const relay = Object.assign(openRelay(key), { spent: 1 });
  const exchange = {
    url: '/v1/messages',
    headers: {},
    body: { model: 'm' },
    cost: 1,
    tokens: { output: 9 },
    priceCaveat: '?',
  };
  relay.settle([exchange], [{ model: 'm', dollars: 0.25, outputTokens: 8 }]);
  t.regex(relay.closed, /spending limit/);
  relay.settle([exchange], [{ model: 'm', dollars: 0.25, outputTokens: 9 }]);
  t.deepEqual([relay.spent, relay.closed], [0.25, undefined]);
});

test.serial('custom headers go through the proxy and are kept secret, and NO_PROXY goes round it', async (t) => {
  const echo = answering(({ headers }) => `Got ${headers['x-gate']}`);
  const dump = folderWith(t);
  const { probe, json, upstream, folder } = await live(t, echo, { a: { tools: [], setup: `env > ${dump}/env` } });
  const proxy = await serve(t, echo);
  const env = { HTTP_PROXY: proxy.url, ANTHROPIC_CUSTOM_HEADERS: 'X-Gate: gate-secret-42\r\n\r\nX-Team: a:b\n' };
  const { exitCode, stdout, stderr } = await probe([...run, '--json'], env);
  t.is(exitCode, 0, stderr);
  t.like(proxy.requests[0], {
    url: `${upstream.url}/v1/messages?beta=true`,
    headers: { 'x-gate': 'gate-secret-42', 'x-team': 'a:b' },
  });
  t.is(upstream.requests.length, 0);
  const texts = [stdout, stderr, read(dump, 'env'), ...filesIn(folder).map((file) => read(folder, file))];
  t.notRegex(texts.join(), /gate-secret|UNDICI/);
  t.regex(read(dump, 'env'), /^CLAUDE_CODE_TMPDIR=.*probe-.*\/tmp$/m);
  await json(run, 0, { ...env, NO_PROXY: 'localhost, 127.0.0.1' });
  t.deepEqual([upstream.requests.length, proxy.requests.length], [1, 1]);
});

test.serial("the library's live run goes through the proxy too", async (t) => {
  const hello = answering(() => 'Hi');
  const { upstream, folder, env } = await live(t, hello, { a: { tools: [] } });
  const proxy = await serve(t, hello);
  const code = `const { runMatrix } = await import('${import.meta.resolve('#src/index.js')}');
    await runMatrix('matrix.yaml', { on: '2.1.358', live: true });`;
  const options = { cwd: folder, env: { ...env, HTTP_PROXY: proxy.url }, extendEnv: false };
  await execa(process.execPath, ['--input-type=module', '--eval', code], options);
  t.deepEqual([upstream.requests.length, proxy.requests.length], [0, 1]);
});

test.serial('a bad header or proxy is named and not quoted', async (t) => {
  const { probe } = await live(t, () => {}, { a: {} });
  for (const [name, value] of [
    ['ANTHROPIC_CUSTOM_HEADERS', 'hidden'],
    ['HTTPS_PROXY', 'socks5://a:hidden@127.0.0.1'],
  ]) {
    const { exitCode, stderr } = await probe(run, { [name]: value });
    t.deepEqual([exitCode, stderr.includes(name), stderr.includes('hidden')], [2, true, false]);
  }
});

test.serial("HTTPS_PROXY is asked for a tunnel, and its refusal is the cell's error", async (t) => {
  const { json, upstream } = await live(t, () => {}, { a: { tools: [] } });
  const asked = [];
  const proxy = http.createServer().on('connect', ({ url }, socket) => {
    asked.push(url);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => proxy.close());
  const { host } = new URL(upstream.url);
  const { cells } = await json(run, 3, {
    ANTHROPIC_BASE_URL: `https://${host}`,
    HTTPS_PROXY: `127.0.0.1:${proxy.address().port}`,
  });
  t.is(asked[0], host);
  t.regex(cells[0].error, /Proxy response \(403\)/);
});
