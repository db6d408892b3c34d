import test from 'ava';
import { byRow, project } from '../helpers/cli.js';
import { alpha, filesIn, folderWith, read } from '../helpers/files.js';
import { answering, cutting, refuse, serve } from '../helpers/servers.js';

const secret = 'made-up-secret-0123456789';
const on = ['--on', '2.1.303'];

async function live(t, handle, files = { 'matrix.yaml': 'rows: {a: {tools: []}, b: {tools: []}}' }) {
  const upstream = await serve(t, handle);
  return { upstream, ...project(t, files, { ANTHROPIC_API_KEY: secret, ANTHROPIC_BASE_URL: `${upstream.url}/team` }) };
}

/** Loads the skill when asked to, and repeats the word when it has seen it. */
const obliging = answering(({ raw }) => {
  if (raw.includes('ZEBRA-4471')) return 'It is ZEBRA-4471.';
  return raw.includes('Load the skill') ? { name: 'Skill', input: { skill: alpha } } : 'I do not know.';
});

test.serial('row-64 live is offered what it is scripted, has a cost, and is stored apart', async (t) => {
  const { json, upstream } = await live(t, obliging);
  const scripted = await json(['run', 'row-64', ...on]);
  t.is(upstream.requests.length, 0);
  const results = await json(['run', 'row-64', ...on, '--live']);
  const offered = ({ cells }) => cells.map(({ facts }) => facts['skills.offered']);
  t.deepEqual(offered(results), offered(scripted));
  t.like(byRow(results).D, {
    facts: { reply: 'It is ZEBRA-4471.' },
    tokens: { input: 2000, output: 400 },
    cost: 0.0004,
  });
  t.true(
    upstream.requests.every(
      ({ url, headers }) => url === '/team/v1/messages?beta=true' && headers['x-api-key'] === secret,
    ),
  );
  t.deepEqual(await json(['report', 'row-64']), scripted);
  t.like(await json(['report', 'row-64', '--live']), { mode: 'live' });
});

test.serial("the secret is in no stored file, no output and no hook's environment", async (t) => {
  const dump = folderWith(t);
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `env > ${dump}/hook` }] }] };
  const matrix = { rows: { a: { settings: { hooks }, setup: `env > ${dump}/setup` } } };
  const { probe, folder } = await live(
    t,
    answering(({ headers }) => `You sent ${headers['x-api-key']}`),
    { 'matrix.yaml': matrix },
  );
  const { exitCode, stdout, stderr } = await probe(['run', ...on, '--live', '--json']);
  t.is(exitCode, 0);
  t.regex(read(dump, 'hook'), /^ANTHROPIC_API_KEY=placeholder-/m);
  const texts = [stdout, stderr, ...[folder, dump].flatMap((place) => filesIn(place).map((file) => read(place, file)))];
  t.true(texts.length > 10 && texts.every((text) => !text.includes(secret)));
});

const fails = test.macro(async (t, handle, message, mostRequests) => {
  const { json, upstream } = await live(t, handle);
  const { cells } = await json(['run', ...on, '--live', '--jobs', '1'], 3);
  for (const cell of cells) {
    t.like(cell, { status: 'error', facts: { 'skills.offered': null } });
    t.regex(cell.error, message);
  }
  t.true(upstream.requests.length <= mostRequests, `${upstream.requests.length} requests`);
});

test.serial(
  'a 401 stops at once',
  fails,
  refuse(401, 'authentication_error', 'invalid x-api-key'),
  /401.*Set ANTHROPIC_API_KEY/,
  1,
);
test.serial(
  'a 429 is an error cell after two retries',
  fails,
  refuse(429, 'rate_limit_error', 'Slow down'),
  /429.*rate limit/,
  6,
);
test.serial('a cut stream is an error cell', fails, cutting, /stream was cut/, 8);

test.serial('a model that never stops is stopped by --max-cost', async (t) => {
  const { json, upstream } = await live(
    t,
    answering(() => ({ name: 'Read', input: {} })),
  );
  const { cells } = await json(['run', ...on, '--live', '--jobs', '1', '--max-cost', '0.0005'], 3);
  t.true(cells.every(({ error }) => error.includes('spending limit of $0.0005')));
  t.is(upstream.requests.length, 3);
});

test.serial('nightly takes --live, and a rejected credential or an empty account records no baseline', async (t) => {
  let handle = refuse(401, 'authentication_error', 'No');
  const { json } = await live(t, (...request) => handle(...request));
  const nightly = ['nightly', '--live', '--up-to', '2.1.303'];
  t.like(await json(nightly, 3), { position: null });
  handle = refuse(400, 'invalid_request_error', 'Your credit balance is too low.');
  t.like(await json(nightly, 3), { position: null, broken: [] });
  handle = obliging;
  t.like(await json(nightly), { mode: 'live', baseline: '2.1.303' });
});

test.serial("a terminal session takes the relay's key without asking", async (t) => {
  const { json } = await live(t, obliging, { 'matrix.yaml': 'rows: {a: {interactive: true}}' });
  const { cells } = await json(['run', '--on', '2.1.358', '--live']);
  t.like(cells[0], { status: 'ok', facts: { reply: 'I do not know.' } });
});
