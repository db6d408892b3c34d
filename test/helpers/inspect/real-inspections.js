import test from 'ava';
import semver from 'semver';
import { project } from '../cli.js';

/** The release that each harness is inspected on. */
export const pins = {
  'claude-code': { version: '2.1.358' },
  pi: { version: '1.10.0', node: '22.19.0' },
  codex: { version: '0.177.3' },
  copilot: { version: '1.0.102' },
};

export const specOf = (name) => `${name}@${pins[name].version}`;

/** `test.serial`, or a skipped test where the harness lacks the Node that it needs. */
export function testOn(name) {
  const { node } = pins[name] ?? {};
  return !node || semver.gte(process.version, node) || process.env.PROBE_NODE ? test.serial : test.serial.skip;
}

/** What `probe inspect --json` says of a folder, with the exit code. */
export async function inspectFolder(t, folder, flags = [], name = 'claude-code') {
  const user = project(t);
  const { exitCode, stdout, stderr } = await user.probe(['inspect', folder, '--on', specOf(name), '--json', ...flags]);
  t.true(exitCode === 0 || exitCode === 1, stderr);
  t.deepEqual(user.leftovers(), []);
  return { ...JSON.parse(stdout), exitCode };
}

export const namedSkill = (name, description = 'Keeps notes.', matter = '') =>
  `---\nname: ${name}\ndescription: ${description}\n${matter}---\nWrite it down.\n`;

export const hookOn = (event, command, matcher) => ({
  hooks: { [event]: [{ ...(matcher && { matcher }), hooks: [{ type: 'command', command }] }] },
});

const serverSource = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'n', version: '1' } };
  const tools = [{ name: 'find', description: 'Finds a note.', inputSchema: { type: 'object' } }];
  const result = { initialize: hello, 'tools/list': { tools } }[method];
  const answer = result ? { result } : { error: { code: -32601, message: 'No such method.' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});`;

/** The entry of an MCP server that offers the tool `find`. */
export const mcpServer = { command: process.execPath, args: ['-e', serverSource] };

export const matter = (lines, body = 'Body.') => `---\n${lines}\n---\n${body}\n`;

/** The source of an MCP server that offers the tools `find` and `drop`. */
export const notesServer = `import readline from 'node:readline';
for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'n', version: '1' } };
  const tools = ['find', 'drop'].map((name) => ({ name, inputSchema: { type: 'object' } }));
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: method === 'initialize' ? hello : { tools } }));
}`;

/** Inspects a new folder with these files on Claude Code. `brief` has one sorted line for each finding. */
export async function inspectFiles(t, files, flags, exitCode, prepare = () => {}) {
  const user = project(t, files);
  prepare(user);
  const found = await user.json(['inspect', '--on', pins['claude-code'].version, ...flags], exitCode);
  t.deepEqual(user.leftovers(), []);
  return {
    ...found,
    brief: found.findings.map(({ code, file, subject }) => `${code} ${file} ${subject}`.trim()).sort(),
  };
}
