import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { placeRow, withRoot } from '#src/core/root.js';
import { scriptedModel } from '#src/model/scripted.js';
import { Sandbox } from '#src/record/sandbox.js';

/**
 * The seconds that a matrix's harness processes take when started bare, `jobs` at a time, against a server that only
 * answers. Their folders are made before the clock starts and removed after it stops.
 */
export async function timeFloor({ harness, rows }, program, version, jobs) {
  const models = [];
  const server = http.createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || '{}');
    const [, index, url] = /^\/(\d+)(.*)/.exec(request.url);
    models[index]({ method: request.method, url, headers: request.headers, body, thread: 'main' }, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const parent = fs.mkdtempSync(path.join(os.tmpdir(), 'floor-'));
  const queue = rows.map((written, index) => {
    const sandbox = new Sandbox({ root: fs.mkdtempSync(path.join(parent, 'cell-')) });
    const row = placeRow(written, sandbox.root);
    sandbox.layOut(row);
    models.push(scriptedModel(harness.protocol, row, { spell: (call) => harness.turns.spellCall(call, {}) }));
    const url = `http://127.0.0.1:${server.address().port}/${index}`;
    const env = {
      ...sandbox.env,
      ...harness.launch.configure({ row, version, files: sandbox, url, key: 'placeholder', live: false }),
      ...row.env,
    };
    return {
      args: withRoot(harness.launch.argumentsFor(row, version), sandbox.root),
      cwd: sandbox.workspace,
      env,
      prompt: row.prompt[0],
    };
  });

  const started = performance.now();
  const work = async () => {
    for (let cell = queue.shift(); cell; cell = queue.shift()) {
      const child = spawn(program, cell.args, { cwd: cell.cwd, env: cell.env, stdio: ['pipe', 'ignore', 'inherit'] });
      child.stdin.end(cell.prompt);
      const [code] = await once(child, 'exit');
      if (code !== 0) throw new Error(`A bare session exited ${code}.`);
    }
  };
  await Promise.all(Array.from({ length: jobs }, work));
  const seconds = (performance.now() - started) / 1000;
  server.close();
  server.closeAllConnections();
  fs.rmSync(parent, { recursive: true });
  return seconds;
}
