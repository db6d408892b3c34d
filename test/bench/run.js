// `npm run bench [-- NAME...]` prints the figures of docs/performance.md. The machine should be otherwise idle.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { findMatrix } from '#src/matrix/find.js';
import { cleanEnv, cli, realHarness } from '../helpers/cli.js';
import { mosaic } from '../helpers/files.js';
import { timeFloor } from './floor.js';
import { writeGuardedRepository, writeMarketplace, writeRepository } from './repositories.js';

const version = '2.1.303';
const jobs = os.availableParallelism();
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bench-'));
const program = await realHarness(version);
// Extra certificates slow every start of Node, which would flatter the ratio to `node -e 0`.
const { NODE_EXTRA_CA_CERTS: _certificates, ...env } = cleanEnv;

async function node(args) {
  const started = performance.now();
  const child = spawn(process.execPath, args, { cwd: folder, env, stdio: ['ignore', 'ignore', 'pipe'] });
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  if (code !== 0) throw new Error(`${args.join(' ')} exited ${code}: ${stderr.slice(-500)}`);
  return {
    seconds: (performance.now() - started) / 1000,
    megabytes: (Number(/peak (\d+)/.exec(stderr)?.[1]) * 1024) / 1e6,
  };
}

const seconds = async (...args) => (await node(args)).seconds;
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const freshResults = () => fs.mkdtempSync(path.join(folder, 'results-'));

/** Each task's times, after one round that warms the caches. Every other round is reversed, so no task is always first. */
async function timeInTurn(rounds, ...tasks) {
  const times = tasks.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    const order = [...tasks.entries()];
    for (const [index, task] of round % 2 ? order.reverse() : order) times[index].push(await task());
  }
  return times.map((values) => values.slice(1));
}

const interleave = async (rounds, ...tasks) => (await timeInTurn(rounds, ...tasks)).map(median);

const shortCell = { flags: { restricted: true }, tools: ['Skill'] };
const skillCell = {
  ...shortCell,
  plugins: [mosaic],
  script: [{ skill: 'probe-alpha' }],
  expect: { 'calls.ok': ['probe-alpha'] },
};

function writeMatrix(name, count, defaults) {
  const file = path.join(folder, `${name}-${count}.yaml`);
  const rows = Object.fromEntries(Array.from({ length: count }, (_, index) => [`r${index}`, { env: { CELL: index } }]));
  fs.writeFileSync(file, JSON.stringify({ defaults, rows }));
  return file;
}

const manyCells = (count) => writeMatrix('cells', count, skillCell);

function copyCells(from, to) {
  fs.mkdirSync(to, { recursive: true });
  for (const name of fs.readdirSync(from).filter((file) => file.endsWith('.json'))) {
    const cell = JSON.parse(fs.readFileSync(path.join(from, name)));
    fs.writeFileSync(path.join(to, name), JSON.stringify({ ...cell, version: path.basename(to) }, null, 2));
  }
}

async function againstFloor(label, name, { rounds, target, on = version }) {
  const harness = await realHarness(on);
  const [floors, probes] = await timeInTurn(
    rounds,
    () => timeFloor(findMatrix(name)[0], harness, on, jobs),
    () => seconds(cli, 'run', name, '--on', on, '--results', freshResults()),
  );
  // A shared machine's speed drifts, so each run is compared with the floor of its own round.
  const ratios = probes.map((time, round) => time / floors[round]).sort((a, b) => a - b);
  const [low, middle, high] = [0.25, 0.5, 0.75].map((share) => ratios[Math.floor(rounds * share)].toFixed(2));
  return `${label}: floor ${median(floors).toFixed(2)} s, probe ${median(probes).toFixed(2)} s, ratio ${middle}, quartiles ${low} and ${high} (target ${target})`;
}

const benchmarks = {
  async help() {
    const [bare, help] = await interleave(
      31,
      () => seconds('-e', '0'),
      () => seconds(cli, '--help'),
    );
    return `--help: node -e 0 ${(bare * 1000).toFixed(0)} ms, probe ${(help * 1000).toFixed(0)} ms, ratio ${(help / bare).toFixed(2)}`;
  },
  'row-64': () => againstFloor('row-64, 7 cells', 'row-64', { rounds: 11, target: 1.4 }),
  hundred: () => againstFloor('100 cells', manyCells(100), { rounds: 5, target: 1.15 }),
  forty: () =>
    againstFloor('40 short cells on 2.1.358', writeMatrix('short', 40, shortCell), {
      rounds: 21,
      target: 1.15,
      on: '2.1.358',
    }),
  async inspect() {
    const bare = path.join(folder, 'bare.yaml');
    fs.writeFileSync(bare, JSON.stringify({ rows: { bare: {} } }));
    const inspecting = (repository) => () => seconds(cli, 'inspect', repository, '--trust', '--on', version);
    const [session, healthy, large, marketplace] = await interleave(
      Number(process.env.BENCH_ROUNDS ?? 5),
      () => timeFloor(findMatrix(bare)[0], program, version, 1),
      inspecting(writeRepository(path.join(folder, 'healthy'), { skills: 1, agents: 1, hooks: 1 })),
      inspecting(writeRepository(path.join(folder, 'large'), { skills: 300, agents: 50, hooks: 50 })),
      inspecting(writeMarketplace(path.join(folder, 'marketplace'), 91)),
    );
    return [
      `inspect: one bare session ${session.toFixed(2)} s, healthy repository ${healthy.toFixed(2)} s, ratio ${(healthy / session).toFixed(2)} (target 8)`,
      `inspect: 300 skills, 50 agents and 50 hooks ${large.toFixed(2)} s, ratio to healthy ${(large / healthy).toFixed(2)} (target 3)`,
      `inspect: a marketplace of 91 plugins ${marketplace.toFixed(2)} s, ratio to healthy ${(marketplace / healthy).toFixed(2)} (target 5)`,
    ].join('\n');
  },
  // The policy leaves no route open, so no remedy is proved. It has no sandbox, which not every machine can give.
  async guard() {
    const bare = path.join(folder, 'bare.yaml');
    fs.writeFileSync(bare, JSON.stringify({ rows: { bare: {} } }));
    const repository = writeGuardedRepository(path.join(folder, 'guarded'));
    const goals = ['--read', '.env', '--write', 'ci/deploy.yml', '--run', 'git push --force origin main'];
    const [session, guard] = await interleave(
      Number(process.env.BENCH_ROUNDS ?? 5),
      () => timeFloor(findMatrix(bare)[0], program, version, 1),
      () => seconds(cli, 'guard', repository, ...goals, '--on', version),
    );
    return `guard: one bare session ${session.toFixed(2)} s, three goals with their controls ${guard.toFixed(2)} s, ratio ${(guard / session).toFixed(2)} (target 15)`;
  },
  async scale() {
    const lines = [];
    for (const count of [100, 1000]) {
      const preload = ['--require', path.join(import.meta.dirname, 'peak-memory.cjs')];
      const run = await node([...preload, cli, 'run', manyCells(count), '--on', version, '--results', freshResults()]);
      lines.push(
        `${count} cells: ${run.seconds.toFixed(1)} s, ${((run.seconds / count) * 1000).toFixed(0)} ms a cell, peak ${run.megabytes.toFixed(0)} MB`,
      );
    }
    return lines.join('\n');
  },
  // Two real versions' cells, copied in turn under 100 version numbers, so that every step has changes to show.
  async report() {
    const [real, copies] = [freshResults(), freshResults()];
    await seconds(cli, 'run', 'row-64', '--results', real);
    for (let index = 0; index < 100; index++) {
      const from = path.join(real, 'row-64/scripted', index % 2 ? '2.1.358' : version);
      copyCells(from, path.join(copies, 'row-64/scripted', `2.1.${400 + index}`));
    }
    const formats = ['md', 'html', 'junit', 'json'];
    const times = await interleave(
      7,
      ...formats.map((format) => () => seconds(cli, 'report', 'row-64', '--results', copies, '--format', format)),
    );
    return `report over 100 versions: ${formats.map((format, index) => `${format} ${times[index].toFixed(2)} s`).join(', ')} (target 1)`;
  },
  // 40 real rows under 300 version numbers. The real version behind them changes three times.
  async 'report-large'() {
    const [file, real, copies] = [manyCells(40), freshResults(), freshResults()];
    await seconds(cli, 'run', file, '--on', `2.1.285,${version}`, '--results', real);
    for (let index = 0; index < 300; index++) {
      const from = path.join(real, 'cells-40/scripted', Math.floor(index / 75) % 2 ? version : '2.1.285');
      copyCells(from, path.join(copies, 'cells-40/scripted', `2.1.${400 + index}`));
    }
    const out = path.join(folder, 'large.html');
    const preload = ['--require', path.join(import.meta.dirname, 'peak-memory.cjs')];
    const run = await node([...preload, cli, 'report', file, '--results', copies, '--out', out]);
    return `HTML of 300 versions by 40 rows: ${(fs.statSync(out).size / 1e6).toFixed(2)} MB (target 2), peak ${run.megabytes.toFixed(0)} MB (target 200), ${run.seconds.toFixed(1)} s`;
  },
};

console.log(
  `${os.cpus()[0].model}, ${jobs} cores, ${process.platform} ${process.arch}, Node ${process.versions.node}, Claude Code ${version}`,
);
try {
  const known = Object.keys(benchmarks);
  const names = process.argv.length > 2 ? process.argv.slice(2) : known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no benchmark "${unknown}". The benchmarks are ${known.join(', ')}.`);
  for (const name of names) console.log(await benchmarks[name]());
} finally {
  fs.rmSync(folder, { recursive: true });
}
