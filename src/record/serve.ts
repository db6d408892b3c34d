import path from 'node:path';
import type { Exchange } from '../core/recording.js';
import { earlierRows, type Row } from '../core/row.js';
import type { CellFiles } from '../harness/harness.js';
import { type ScriptHooks, scriptedModel } from '../model/scripted.js';
import { type ModelServer, startServer } from '../model/server.js';
import { findBrief } from '../model/threads.js';
import type { ModelRequest } from '../protocol/request.js';
import { RunError } from '../support/errors.js';
import type { SessionContext } from './session.js';

export interface CellServer {
  server: ModelServer;
  /** From now on, requests are this session's. `run` runs one of its `meanwhile` commands. */
  begin(session: Row, run: (command: string) => Promise<void>, mayPlay?: ScriptHooks['mayPlay']): void;
}

/** Starts a cell's server. Until `begin`, requests come from `setup`: they play no script and are on the side. */
export async function serveCell(
  row: Row,
  files: CellFiles,
  { harness, target, relay }: SessionContext,
  key: string,
): Promise<CellServer> {
  const { protocol } = harness;
  const { root } = files;
  const { isInjected, spellCall, spellAgent, waitForAgents, retries } = harness.turns;
  const locate = (file: string) => path.resolve(root, row.cwd, file.replace(/^~(?=\/)/, `${root}/home`));
  const hooks: ScriptHooks = {
    spell(call, request) {
      if (!('agent' in call)) return spellCall(call, { request, locate, files });
      if (!spellAgent) throw new RunError(`${harness.title} has no subagents.`);
      return spellAgent(call, { request, locate, files });
    },
    waitForAgents,
    retries,
  };
  // A continued conversation still holds the prompts of the sessions before.
  const prompts = [...earlierRows(row), row].flatMap(({ prompt }) => prompt);
  let model = scriptedModel(protocol, { script: [], children: {} }, hooks);
  let current: { markers: string[]; firstMain?: ModelRequest; isMainHeld?: boolean } | undefined;
  const server = await startServer({
    protocol,
    key: relay && key,
    respond: (...request) => model(...request),
    place(exchange) {
      if (!current) return { thread: 'side' };
      const { markers, firstMain, isMainHeld } = current;
      const request = protocol.decode(exchange);
      const brief = findBrief(request, { markers, prompts, isInjected });
      const { headers } = exchange;
      const thread = harness.turns.threadOf({ request, headers, firstMain, brief, prompts, version: target.version });
      if (thread !== 'main') return thread === 'child' ? { thread, brief } : { thread };
      // While the main thread waits for a `meanwhile` command, such a request is from a session that the command started.
      if (isMainHeld) return { thread: 'side' };
      current.firstMain ??= request;
      return { thread };
    },
  });
  return {
    server,
    begin(session, run, mayPlay) {
      const own: typeof current = { markers: Object.keys(session.children) };
      const runMeanwhile = async (command: string, { thread }: Exchange) => {
        if (thread !== 'main') return run(command);
        own.isMainHeld = true;
        await run(command);
        own.isMainHeld = false;
      };
      current = own;
      model = relay?.forSession() ?? scriptedModel(protocol, session, { ...hooks, runMeanwhile, mayPlay });
    },
  };
}
