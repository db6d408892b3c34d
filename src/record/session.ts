import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { warning } from '../core/codes.js';
import type { Recording } from '../core/recording.js';
import { placeRow } from '../core/root.js';
import { type Row, rootVariable } from '../core/row.js';
import type { Target } from '../core/target.js';
import { streams } from '../facts/extract.js';
import type { Harness } from '../harness/harness.js';
import type { Installation } from '../install/installer.js';
import type { Relay } from '../model/relay.js';
import type { ScriptHooks } from '../model/scripted.js';
import { type Scratch, withScratch } from '../process/scratch.js';
import { whileDiskHasRoom } from './disk.js';
import { playEarlier } from './earlier.js';
import { playSession } from './play.js';
import { makeRepository } from './repository.js';
import { Sandbox } from './sandbox.js';
import { serveCell } from './serve.js';
import { takeSnapshot } from './workspace.js';

/** What every session on one target shares. */
export interface SessionContext {
  harness: Harness;
  target: Target;
  installation: Installation;
  tempFolder: string;
  /** Present in a live run. */
  relay?: Relay;
  signal?: AbortSignal;
  /** Called with the name of each guard once its routes have been tried. */
  onGuard?(name: string): void;
  /** If set, a session returns while its emptied folder is being removed, and this gets the removal to wait for. */
  onRemoving?(removal: Promise<void>): void;
}

/** Prepares a cell after its `setup`. It returns the row to play, the variables to add, and hooks into the session. */
export type SessionPreparer = (
  row: Row,
  sandbox: Sandbox,
  env: Record<string, string>,
) => Promise<{ row: Row; env: Record<string, string>; mayPlay: ScriptHooks['mayPlay']; finish(): void }>;

const setupSession = warning(
  'setup-session',
  "A setup command started a session of its own. It got none of the row's flags, plugins or script, may lack its settings, and ran in workspace/. To have the row continue a session, use earlier.",
);

/** Runs a row once, in a root and against a server of its own. Throws if the cell can't be laid out. */
export function recordSession(row: Row, context: SessionContext, prepare?: SessionPreparer): Promise<Recording> {
  const recordIn = async (scratch: Scratch) => {
    try {
      return await whileDiskHasRoom(scratch.root, async () =>
        record(placeRow(row, scratch.root), new Sandbox(scratch), context, prepare),
      );
    } catch (error) {
      if (error instanceof Error && !context.signal?.aborted)
        error.message = error.message.replaceAll(scratch.root, () => rootVariable);
      throw error;
    }
  };
  return withScratch(context.tempFolder, recordIn, context.onRemoving);
}

async function record(
  row: Row,
  sandbox: Sandbox,
  context: SessionContext,
  prepare?: SessionPreparer,
): Promise<Recording> {
  const { harness, target, installation, relay, signal } = context;
  const { version } = target;
  const { root } = sandbox;
  // In a live run, the key keeps other local processes from spending through the relay.
  const key = relay ? `placeholder-${randomBytes(16).toString('hex')}` : 'placeholder';
  const { server, begin } = await serveCell(row, sandbox, context, key);
  try {
    if (row.repo) await makeRepository(row.repo, sandbox, signal);
    sandbox.layOut(row);
    const { folder: installFolder, unpackedFolder } = installation;
    const setup = {
      row,
      version,
      files: sandbox,
      url: server.url,
      key,
      live: Boolean(relay),
      installFolder,
      unpackedFolder,
    };
    const env = { ...sandbox.env, ...harness.launch.configure(setup), ...row.env };
    for (const command of row.setup)
      await sandbox.runCommand('setup', command, installation.command, { env, seconds: row.timeout, signal });
    const hasSetupSession = server.exchanges.some((exchange) => harness.protocol.routeOf(exchange) === 'turn');
    const instructions = sandbox.renderInstructions(row);

    const cell = { context, sandbox, server, begin };
    const earlier = await playEarlier(setup, cell);
    const prepared = await prepare?.(row, sandbox, env);
    const { session, warnings, before, program } = await playSession(
      { ...setup, row: prepared?.row ?? row },
      { ...env, ...prepared?.env },
      { ...cell, begin: (played, run) => begin(played, run, prepared?.mayPlay) },
      earlier,
    );
    sandbox.scratch.endProcesses();
    prepared?.finish();
    if (relay) {
      // A request has its cost only once the server is done with it.
      await server.close();
      // A continued session's costs include those of the earlier sessions. Where they don't, `settle` keeps the guesses.
      relay.settle(server.exchanges, harness.reader.readCosts?.(session.ended.stdout) ?? []);
    }

    const asked = Object.values(row.extract).flatMap(({ from }) =>
      streams.includes(from) ? [] : path.resolve(root, from),
    );
    return {
      target,
      mode: relay ? 'live' : 'scripted',
      root,
      installFolder: installFolder ?? (unpackedFolder && path.dirname(unpackedFolder)),
      ...session,
      overrides: [...(hasSetupSession ? [setupSession] : []), ...earlier.flatMap((one) => one.warnings), ...warnings],
      instructions,
      workspace: { before, after: await takeSnapshot(sandbox, signal) },
      ...sandbox.keep(asked, harness.reader.filesToRecord(row, sandbox, session.exchanges)),
      ...(row.earlier && { earlier: earlier.map((one) => one.session) }),
      // The trial comes last, because it may leave files.
      sandboxTrial:
        Object.keys(row.guards).length > 0 || server.exchanges.some(({ played }) => played)
          ? await harness.launch.trySandbox?.((words) =>
              sandbox.scratch.run([...program, ...words], { cwd: session.launch.cwd, env, seconds: 30, signal }),
            )
          : undefined,
    };
  } finally {
    // A `meanwhile` command that still runs would keep the server waiting.
    sandbox.scratch.endProcesses();
    await server.close();
  }
}
