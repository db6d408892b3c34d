import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { execaSync } from 'execa';
import { folderWith } from './files.js';

/** A loopback server for one test. `requests` has all that it was sent. */
export async function serve(t, handle) {
  const requests = [];
  const server = http.createServer(async (incoming, response) => {
    const raw = (await buffer(incoming)).toString();
    const request = { url: incoming.url, headers: incoming.headers, raw, body: raw ? JSON.parse(raw) : undefined };
    requests.push(request);
    handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  t.teardown(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

/** The URL of a server that the test made and has closed again. */
export async function deadUrl(t) {
  const { url, close } = await serve(t, () => {});
  close();
  return url;
}

export const refuse = (status, type, message) => (_request, response) =>
  response
    .writeHead(status, { 'content-type': 'application/json', 'retry-after': '0' })
    .end(JSON.stringify({ type: 'error', error: { type, message } }));

/** The events of a streamed reply: a text, or a call `{name, input}`. */
export function replyEvents(model, reply, usage = { input_tokens: 1000, output_tokens: 1 }) {
  const isText = typeof reply === 'string';
  const id = Math.random().toString(16).slice(2).padEnd(16, '0');
  return [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    { type: 'ping' },
    {
      type: 'content_block_start',
      index: 0,
      content_block: isText
        ? { type: 'text', text: '' }
        : { type: 'tool_use', id: `toolu_${id}`, name: reply.name, input: {} },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: isText
        ? { type: 'text_delta', text: reply }
        : { type: 'input_json_delta', partial_json: JSON.stringify(reply.input) },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: isText ? 'end_turn' : 'tool_use' }, usage: { output_tokens: 200 } },
    { type: 'message_stop' },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}

export const streamHeaders = { 'content-type': 'text/event-stream', 'request-id': 'req_1' };

export const answering = (decide, usage) => (request, response) =>
  response.writeHead(200, streamHeaders).end(replyEvents(request.body.model, decide(request), usage).join(''));

export const cutting = (request, response) =>
  response
    .writeHead(200, streamHeaders)
    .write(replyEvents(request.body.model, 'Half').slice(0, 4).join(''), () => response.destroy());

/**
 * An npm registry for faults that the real one won't have on demand. Its releases of Claude Code are launchers of
 * `program`. Set `registry.tarballs[version]` to 'missing', 'stalled', 'html', 'truncated' or a status to break one, and
 * `registry.times[version]` to date it. With `native` bytes, the program is those bytes in an optional platform package,
 * which `registry.platformTarballs` and `registry.platformStatus` (its metadata) break.
 */
export async function fakeRegistry(t, program, versions, native) {
  const main = '@anthropic-ai/claude-code';
  const platform = `${main}-${process.platform}-${process.arch}`;
  const launcher = `const { status } = require('node:child_process').spawnSync(${JSON.stringify(program)}, process.argv.slice(2), { stdio: 'inherit' });\nprocess.exit(status ?? 1);\n`;
  const packageOf = (name, version) => ({
    name,
    version,
    ...(native && name === main && { optionalDependencies: { [platform]: version } }),
  });
  const archives = new Map();
  const archive = (name, version) => {
    const key = `${name}@${version}`;
    if (!archives.has(key)) {
      const files = name === platform ? { 'package/claude': native } : native ? {} : { 'package/cli.js': launcher };
      const folder = folderWith(t, { 'package/package.json': packageOf(name, version), ...files });
      execaSync('tar', ['czf', 'package.tgz', 'package'], { cwd: folder });
      archives.set(key, fs.readFileSync(path.join(folder, 'package.tgz')));
    }
    return archives.get(key);
  };
  const registry = { versions, tarballs: {}, platformTarballs: {}, times: {} };
  const server = await serve(t, ({ url }, response) => {
    const name = decodeURIComponent(url).includes(platform) ? platform : main;
    const version = /([\d.]+)\.tgz$/.exec(url)?.[1];
    const fault =
      name === main ? registry.tarballs[version] : (registry.platformStatus ?? registry.platformTarballs[version]);
    if (fault === 'stalled') return;
    if (fault === 'html') return response.setHeader('content-type', 'text/html').end('<html>Please sign in</html>');
    if (fault === 'truncated') return response.end(archive(name, version).subarray(0, 60));
    if (fault) return response.writeHead(fault === 'missing' ? 404 : fault).end('{}');
    if (version) return response.end(archive(name, version));
    const manifest = (release) => ({
      ...packageOf(name, release),
      dist: {
        tarball: `${server.url}/${name}/-/${release}.tgz`,
        shasum: createHash('sha1').update(archive(name, release)).digest('hex'),
      },
    });
    const each = (valueFor) => Object.fromEntries(registry.versions.map((release) => [release, valueFor(release)]));
    const time = each((release) => registry.times[release] ?? '2020-01-01T00:00:00.000Z');
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({ name, 'dist-tags': { latest: registry.versions.at(-1) }, versions: each(manifest), time }),
    );
  });
  const env = { npm_config_registry: server.url, npm_config_noproxy: '127.0.0.1', PROBE_CACHE_DIR: folderWith(t) };
  return Object.assign(registry, server, {
    env,
    downloads: () => server.requests.filter(({ url }) => url.endsWith('.tgz')).length,
  });
}
