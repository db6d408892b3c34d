import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { addTokens, type Cell, noTokens } from '../core/cell.js';
import type { Facts } from '../core/fact.js';
import { type Row, rootVariable } from '../core/row.js';
import { findError, findWarnings } from '../derive/session-checks.js';
import { extractFacts } from '../facts/extract.js';
import { normaliseFacts, withoutVolatile } from '../facts/normalise.js';
import { type Evidence, type Harness, type Inventory, logFile } from '../harness/harness.js';
import type { Installation } from '../install/installer.js';
import type { Relay } from '../model/relay.js';
import { scriptedModel } from '../model/scripted.js';
import { type ModelServer, mainThread, startServer } from '../model/server.js';
import { findBrief } from '../model/threads.js';
import { withScratch } from '../process/scratch.js';
import { outputLimit } from '../process/spawn.js';
import { type Rewrites, requestFacts } from '../run/request-facts.js';
import { statOf } from '../support/files.js';
import { mapStrings, unique } from '../support/json.js';
import { formatSize } from '../support/size.js';
import { shellQuote } from '../support/text.js';
import { placeRow, Sandbox, withRoot } from './sandbox.js';
import { takeSnapshot, workspaceFacts } from './workspace.js';

/** What every session on one harness version shares. */
export interface SessionContext {
  harness: Harness;
  version: string;
  installation: Installation;
  tempFolder: string;
  /** Present in a live run. */
  relay?: Relay;
  signal?: AbortSignal;
}

export interface Session extends Pick<Cell, 'facts' | 'warnings' | 'error' | 'logLines' | 'tokens' | 'cost'> {
  inventory: Inventory;
  /** Whether the live API or the account, not the harness, made a request fail. */
  apiFailed: boolean;
  /** File name -> raw evidence. */
  evidence: Record<string, string>;
}

/** Runs a row once, in a root and against a server of its own. Throws if the cell can't be laid out. */
export function runSession(written: Row, context: SessionContext): Promise<Session> {
  return withScratch(context.tempFolder, async (scratch) => {
    const sandbox = new Sandbox(scratch);
    const row = placeRow(written, sandbox.root);
    const rewrites = rewritesFor(sandbox.root, context);
    try {
      const { evidence, launch } = await record(row, sandbox, context);
      const session = interpret(evidence, context, rewrites);
      const requests = evidence.exchanges.map((exchange) => `${JSON.stringify(exchange)}\n`).join('');
      const { stdout, stderr } = evidence.ended;
      const files = {
        ...launch,
        'events.jsonl': stdout,
        'stderr.txt': stderr,
        'debug.log': evidence.log,
        'requests.jsonl': requests,
      };
      return { ...session, evidence: files };
    } catch (error) {
      if (error instanceof Error && !context.signal?.aborted) error.message = rewrites.paths(error.message);
      throw error;
    }
  });
}

async function record(
  row: Row,
  sandbox: Sandbox,
  context: SessionContext,
): Promise<{ evidence: Evidence; launch: Record<string, string> }> {
  const { harness, version, installation, relay, signal } = context;
  // Live, the key is what keeps other local processes from spending through the relay. It dies with the session.
  const key = relay ? `placeholder-${randomBytes(16).toString('hex')}` : 'placeholder';
  const { server, begin } = await serve(row, context, key);
  try {
    sandbox.layOut(row);
    const setup = {
      row,
      version,
      files: sandbox,
      url: server.url,
      key,
      live: Boolean(relay),
      installFolder: installation.folder,
    };
    const env = { ...sandbox.env, ...harness.configure(setup), ...row.env };
    await sandbox.setUp(row, installation.command, env, signal);
    const instructions = sandbox.renderInstructions(row);
    const cwd = sandbox.enter(row.cwd);
    const before = await takeSnapshot(sandbox, signal);

    const command = [...installation.command, ...withRoot(harness.argumentsFor(row), sandbox.root)];
    const { input, isReady } = harness.inputFor(row.prompt);
    const logIsFull = () => (statOf(path.join(sandbox.root, logFile))?.size ?? 0) > outputLimit;
    const watch = () =>
      server.overflow ??
      (logIsFull() ? `wrote more than ${formatSize(outputLimit)} to its log and was stopped` : undefined);
    begin();
    const ended = await sandbox.scratch.run(command, { cwd, env, seconds: row.timeout, signal, input, isReady, watch });
    sandbox.scratch.endProcesses();
    ended.cutShort ??= watch();

    const log = logIsFull() ? '' : (sandbox.read(logFile) ?? '');
    const workspace = workspaceFacts(before, await takeSnapshot(sandbox, signal));
    const launch = {
      'command.txt': `cd ${shellQuote(cwd)}\n${command.map(shellQuote).join(' ')}\n`,
      'env.txt': Object.entries(env)
        .map(([name, value]) => `${name}=${shellQuote(value)}\n`)
        .join(''),
      'stdin.txt': input.join(''),
    };
    return {
      evidence: { row, version, ended, log, exchanges: server.exchanges, files: sandbox, instructions, workspace },
      launch,
    };
  } finally {
    await server.close();
  }
}

/** Until `begin`, requests come from `setup`: they are answered from no script and are no part of the session. */
async function serve(
  row: Row,
  { harness, version, relay }: SessionContext,
  key: string,
): Promise<{ server: ModelServer; begin(): void }> {
  const idle = scriptedModel({ script: [], children: {} });
  const model = relay?.forSession() ?? scriptedModel(row, harness.skillCall);
  let begun = false;
  const server: ModelServer = await startServer({
    key: relay && key,
    respond: (...request) => (begun ? model : idle)(...request),
    place(exchange) {
      if (!begun) return { thread: 'side' };
      const brief = findBrief(exchange.body, Object.keys(row.children), row.prompt);
      const [firstMain] = mainThread(server.exchanges);
      const thread = harness.threadOf({ exchange, firstMain, brief, prompts: row.prompt, version });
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

function interpret(
  evidence: Evidence,
  { harness, relay }: SessionContext,
  rewrites: Rewrites,
): Omit<Session, 'evidence'> {
  const { ended, exchanges, workspace } = evidence;
  const observation = harness.observe(evidence);
  const error = findError(evidence, observation) ?? null;
  const facts: Facts = error
    ? {}
    : {
        ...observation.facts,
        ...requestFacts(evidence, observation, rewrites),
        ...extractFacts(evidence),
        ...workspace,
      };
  const warnings = error
    ? []
    : unique([...observation.warnings, ...findWarnings(evidence, observation, Boolean(relay))]);
  return {
    facts: normaliseFacts({ ...facts, exit: ended.exitCode }, rewrites.paths, rewrites.prose),
    ...mapStrings({ error, warnings, logLines: observation.logLines }, rewrites.paths),
    inventory: observation.inventory,
    apiFailed: exchanges.some(({ fault, isOutage }) => fault && isOutage),
    ...(relay && {
      tokens: exchanges.map(({ tokens }) => tokens ?? noTokens).reduce(addTokens, noTokens),
      cost: exchanges.reduce((sum, { cost }) => sum + (cost ?? 0), 0),
    }),
  };
}

function rewritesFor(root: string, { harness, installation }: SessionContext): Rewrites {
  // Harnesses name a project's folder after its path, with dashes for what isn't a letter or digit.
  const spellings = unique([root, root.replace(/[^a-z0-9]/gi, '-'), root.replaceAll('/', '-')]);
  const { folder } = installation;
  return {
    paths: (text) =>
      spellings.reduce(
        (result, spelling) => result.replaceAll(spelling, () => rootVariable),
        folder ? text.replaceAll(folder, '<install>') : text,
      ),
    prose: (text) => harness.normalise(withoutVolatile(text)),
  };
}
