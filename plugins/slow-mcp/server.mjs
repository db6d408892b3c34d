// An MCP server on stdio with one tool. It answers nothing until its argument, in milliseconds, has passed.
import readline from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const answers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'slow', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({
    tools: [{ name: 'ready', description: 'Says that the server is up.', inputSchema: { type: 'object' } }],
  }),
  'tools/call': () => ({ content: [{ type: 'text', text: 'READY-6620' }] }),
};

await sleep(Number(process.argv[2] ?? 0));

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const reply = answers[method]
    ? { result: answers[method](params) }
    : { error: { code: -32601, message: 'No such method' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
