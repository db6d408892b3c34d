import path from 'node:path';
import type { Row } from '../core/row.js';
import { type Stage, scriptedModel } from '../model/scripted.js';
import { type ModelServer, startServer } from '../model/server.js';
import { findBrief } from '../model/threads.js';
import type { ModelRequest } from '../protocol/request.js';
import { RunError } from '../support/errors.js';
import type { SessionContext } from './session.js';

/** Starts a session's server. Until `begin`, requests come from `setup`: they play no script and are on the side. */
export async function serveSession(
  row: Row,
  root: string,
  { harness, target, relay }: SessionContext,
  key: string,
): Promise<{ server: ModelServer; begin(): void }> {
  const { protocol } = harness;
  const { isInjected, spellCall, spellAgent, waitForAgents } = harness.turns;
  const locate = (file: string) => path.resolve(root, row.cwd, file.replace(/^~(?=\/)/, `${root}/home`));
  const stage: Stage = {
    spell(call, request) {
      if (!('agent' in call)) return spellCall(call, { request, locate });
      if (!spellAgent) throw new RunError(`${harness.title} has no subagents.`);
      return spellAgent(call, { request, locate });
    },
    waitForAgents,
  };
  const idle = scriptedModel(protocol, { script: [], children: {} }, stage);
  const model = relay?.forSession() ?? scriptedModel(protocol, row, stage);
  const prompts = row.prompt;
  let begun = false;
  let firstMain: ModelRequest | undefined;
  const server = await startServer({
    protocol,
    key: relay && key,
    respond: (...request) => (begun ? model : idle)(...request),
    place(exchange) {
      if (!begun) return { thread: 'side' };
      const request = protocol.decode(exchange);
      const brief = findBrief(request, { markers: Object.keys(row.children), prompts, isInjected });
      const { headers } = exchange;
      const thread = harness.turns.threadOf({ request, headers, firstMain, brief, prompts, version: target.version });
      if (thread === 'main') firstMain ??= request;
      return thread === 'child' ? { thread, brief } : { thread };
    },
  });
  return {
    server,
    begin() {
      begun = true;
    },
  };
}
