import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { byRow, isRunning, project, realHarness } from '../helpers/cli.js';
import { folderWith, mosaic, read } from '../helpers/files.js';

// Each program here is a shell script or a proxy around the real harness, for a fault that it won't have on demand.

async function runWith(t, script, row, exitCode, files = {}) {
  const program = `#!/bin/sh\nREAL='${await realHarness()}'\n[ "$1" = --version ] && exec "$REAL" --version\n${script}\n`;
  const user = project(t, { claude: program, 'matrix.yaml': { rows: { a: row } }, ...files });
  const [cell] = (await user.json(['run', '--on', './claude'], exitCode)).cells;
  t.deepEqual(user.leftovers(), []);
  return cell;
}

const isError = test.macro(async (t, script, message, timeout = 60) => {
  const cell = await runWith(t, script, { timeout, expect: { 'skills.offered': { observed: false } } }, 3);
  t.is(cell.status, 'error');
  t.regex(cell.error, message);
});

test.serial('a harness that hangs, and ignores SIGTERM', isError, 'trap "" TERM; sleep 600', /timed out after 1 s/, 1);
test.serial('a harness that crashes at once', isError, 'echo "out of memory" >&2; exit 7', /exited 7: out of memory/);
test.serial('a harness that is killed after its work', isError, '"$REAL" "$@"; kill -KILL $$', /killed by SIGKILL/);
test.serial('a harness that exits 9 after its work', isError, '"$REAL" "$@"; exit 9', /exited 9/);
test.serial('a harness that exits 0 and does nothing', isError, 'exit 0', /gave no result/);
test.serial('a harness that floods stdout', isError, 'yes', /more than 16 MB to stdout/);
test.serial('a harness that floods stderr', isError, 'yes >&2', /more than 16 MB to stderr/);
test.serial(
  'a harness that floods its log',
  isError,
  'head -c 17000000 /dev/zero > "$5"; sleep 600',
  /more than 16 MB to its log/,
);

test.serial('children are ended, also those that hold the pipes or left the group', async (t) => {
  const pids = path.join(folderWith(t), 'pids');
  const detach = `require('fs').appendFileSync('${pids}', require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }).pid + ' '); process.exit()`;
  const row = { setup: `sleep 600 & printf "$! " >> ${pids}` };
  await runWith(t, `sleep 600 & printf "$! " >> ${pids}\nnode -e "${detach}"\nexec "$REAL" "$@"`, row, 0);
  t.deepEqual(await Promise.all(read(pids).trim().split(' ').map(isRunning)), [false, false, false]);
});

test.serial('a program that prints no version gives error cells', async (t) => {
  const { json } = project(t, { claude: '#!/bin/sh\nexit 5', 'matrix.yaml': 'rows: {a: {requires: ">=1"}}' });
  t.regex((await json(['run', '--on', './claude'], 3)).cells[0].error, /printed no version\. It exited 5/);
});

test.serial('no main request, a failed setup, an endless regex and a link out are error cells', async (t) => {
  const outside = folderWith(t);
  const rows = {
    command: { prompt: '/context' },
    setup: { setup: 'mkdir ro; touch ro/a; chmod 500 ro; echo "no such thing" >&2; exit 4' },
    regex: { files: { text: `${'a'.repeat(60)}!` }, extract: { x: { from: 'text', match: '^(a+)+$' } } },
    link: { files: { hop: { link: outside }, via: { link: 'hop' }, 'via/escaped': 'x' } },
    fine: {},
  };
  const user = project(t, { 'matrix.yaml': { rows } });
  const cells = byRow(await user.json(['run', '--on', '2.1.303'], 3));
  t.regex(cells.command.error, /made no main request/);
  t.regex(cells.setup.error, /setup command .* exited 4: no such thing/);
  t.regex(cells.regex.error, /regex .* was stopped/);
  t.regex(cells.link.error, /the link \$PROBE_ROOT\/via leads outside/);
  t.is(cells.fine.status, 'ok');
  t.deepEqual([fs.readdirSync(outside), user.leftovers()], [[], []]);
});

const rewordLog = `"$REAL" "$@"; sed -e 's/Sending /Attaching /; s/bundled skills/stock skills/; s/user: /personal: /; s/skills from plugin/skills out of/' "$5" > "$5.new"; mv "$5.new" "$5"`;

test.serial('reworded log lines are not observed, with a warning', async (t) => {
  const { facts, warnings } = await runWith(t, rewordLog, { plugins: mosaic, expect: { 'log.loaded.user': 0 } }, 1);
  t.like(facts, { 'log.sent': null, 'log.bundled': null, 'log.loaded.user': null, 'log.builtinPlugin': 1 });
  t.is(facts['skills.offered'].length, 14);
  t.regex(warnings.join(), /Not observed: log\.loaded\.user, log\.bundled, log\.sent, log\.loaded\.plugin/);
});

test.serial('a log that disagrees with the listing is a warning', async (t) => {
  const { warnings } = await runWith(
    t,
    `"$REAL" "$@"; sed 's/Sending 13/Sending 12/' "$5" > "$5.new"; mv "$5.new" "$5"`,
    {},
    0,
  );
  t.deepEqual(warnings, ['The log says that 12 skills were sent, and the listing in the request has 13.']);
});

const proxy = `
import { spawn } from 'node:child_process';
import http from 'node:http';
import { text } from 'node:stream/consumers';
const server = http.createServer(async (request, response) => {
  const body = (await text(request)).replace('The following skills are available for use with the Skill tool', 'Your skills');
  const answer = await fetch(process.env.ANTHROPIC_BASE_URL + request.url, { method: 'POST', body });
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(await answer.text());
}).listen(0, '127.0.0.1', () => {
  const env = { ...process.env, ANTHROPIC_BASE_URL: 'http://127.0.0.1:' + server.address().port };
  spawn(process.argv[2], process.argv.slice(3), { env, stdio: 'inherit' }).on('exit', process.exit);
});`;

const unobserved = test.macro(async (t, script) => {
  const row = { files: { 'proxy.mjs': proxy }, expect: { 'skills.offered': [] } };
  const { facts, warnings } = await runWith(
    t,
    script.replace('"$REAL" "$@"', 'node "$PROBE_ROOT/proxy.mjs" "$REAL" "$@"'),
    row,
    1,
  );
  t.is(facts['skills.offered'], null);
  t.regex(warnings.join(), /Not observed: skills\.offered/);
});

test.serial('a reworded listing is not observed, never empty', unobserved, '"$REAL" "$@"');
test.serial('so it is when the log is reworded too', unobserved, rewordLog);
