import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { project } from '../helpers/cli.js';
import { alpha, filesIn, folderWith, mosaic, read } from '../helpers/files.js';

const counts = ({ tools }) =>
  Object.fromEntries(tools.map(({ name, attempted, succeeded }) => [name, [attempted, succeeded]]));
const transcriptsIn = (folder) => filesIn(folder).filter((file) => file.endsWith('.jsonl'));

/** Runs a row, then a second session forked from its transcript, and tears the last line of one file. */
async function recordTwice(t, matrix, row, forkArgs, folder) {
  const { json, path: inProject } = project(t);
  const run = (keys) => {
    fs.writeFileSync(inProject('matrix.yaml'), JSON.stringify({ ...matrix, rows: { a: { ...row, ...keys } } }));
    return json(['run']);
  };
  await run({});
  const first = path.join(
    folder,
    transcriptsIn(folder).find((file) => !file.includes('subagents')),
  );
  const before = transcriptsIn(folder).length;
  await run({ script: [], children: {}, args: forkArgs(first) });
  t.true(transcriptsIn(folder).length > before);
  fs.appendFileSync(
    first,
    read(first)
      .split('\n')
      .find((line) => /"(tool_use|toolCall)"/.test(line))
      .slice(0, -5),
  );
}

test.serial("Claude Code's transcripts", async (t) => {
  const config = folderWith(t);
  const row = {
    env: { CLAUDE_CONFIG_DIR: config },
    plugins: mosaic,
    script: [
      [{ tool: 'Unregistered' }, { skill: [alpha, 'nope'] }],
      { tool: 'Agent', input: { description: 'Fork', prompt: 'BRIEF', subagent_type: 'fork' } },
    ],
    children: { BRIEF: [{ skill: alpha }] },
  };
  await recordTwice(t, { versions: '2.1.358' }, row, (file) => ['--resume', file, '--fork-session'], config);
  const { json, probe } = project(t, {}, { CLAUDE_CONFIG_DIR: config });
  const usage = await json(['usage']);
  t.deepEqual(counts(usage), { Skill: [3, 2], [alpha]: [2, 2], Agent: [1, 1], nope: [1, 0], Unregistered: [1, 0] });
  t.is(usage.tornLines, 1);
  t.regex(usage.tools[0].last, /^\d{4}-\d\d-\d\dT/);
  t.regex((await probe(['usage', config, '--tool', 'Write'])).stdout, /Write +│ tool │ 0 +│ 0 .*A zero shows only/s);
});

test.serial("pi's transcripts", async (t) => {
  const sessions = folderWith(t);
  const row = {
    flags: { 'session-dir': sessions },
    files: { 'workspace/skills': { from: `${mosaic}/skills` } },
    script: [[{ tool: 'unregistered' }, { tool: 'read', input: { path: 'skills/probe-alpha/SKILL.md' } }]],
  };
  await recordTwice(t, { harness: 'pi', versions: '0.74.2' }, row, (file) => ['--fork', file], sessions);
  const { json } = project(t);
  const contents = () => filesIn(sessions).map((file) => read(sessions, file));
  const before = contents();
  t.deepEqual(counts(await json(['usage', sessions, '--harness', 'pi'])), {
    'probe-alpha': [1, 1],
    read: [1, 1],
    unregistered: [1, 0],
  });
  t.deepEqual(counts(await json(['usage', sessions, '--tool', 'unregistered'])), { unregistered: [1, 0] });
  t.deepEqual(contents(), before);
});
