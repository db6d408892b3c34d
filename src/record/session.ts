import { randomBytes } from 'node:crypto';
import path from 'node:path';
import type { Recording } from '../core/recording.js';
import { placeRow, withRoot } from '../core/root.js';
import { type Row, rootVariable } from '../core/row.js';
import type { Target } from '../core/target.js';
import { streams } from '../facts/extract.js';
import type { Harness } from '../harness/harness.js';
import type { Installation } from '../install/installer.js';
import type { Relay } from '../model/relay.js';
import { withScratch } from '../process/scratch.js';
import { outputLimit } from '../process/spawn.js';
import { statOf } from '../support/files.js';
import { formatSize } from '../support/size.js';
import { whileDiskHasRoom } from './disk.js';
import { drive } from './drive.js';
import { namespaceFor } from './namespace.js';
import { makeRepository } from './repository.js';
import { Sandbox } from './sandbox.js';
import { serveSession } from './serve.js';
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
}

/** Runs a row once, in a root and against a server of its own. Throws if the cell can't be laid out. */
export function recordSession(row: Row, context: SessionContext): Promise<Recording> {
  return withScratch(context.tempFolder, async (scratch) => {
    try {
      return await whileDiskHasRoom(scratch.root, async () =>
        record(placeRow(row, scratch.root), new Sandbox(scratch), context),
      );
    } catch (error) {
      if (error instanceof Error && !context.signal?.aborted)
        error.message = error.message.replaceAll(scratch.root, () => rootVariable);
      throw error;
    }
  });
}

async function record(row: Row, sandbox: Sandbox, context: SessionContext): Promise<Recording> {
  const { harness, target, installation, relay, signal } = context;
  const { version } = target;
  const { root } = sandbox;
  // In a live run, the key keeps other local processes from spending through the relay.
  const key = relay ? `placeholder-${randomBytes(16).toString('hex')}` : 'placeholder';
  const { server, begin } = await serveSession(row, root, context, key);
  try {
    if (row.repo) await makeRepository(row.repo, sandbox, signal);
    sandbox.layOut(row);
    const installFolder = installation.folder;
    const setup = { row, version, files: sandbox, url: server.url, key, live: Boolean(relay), installFolder };
    const env = { ...sandbox.env, ...harness.launch.configure(setup), ...row.env };
    await sandbox.setUp(row, installation.command, env, signal);
    const instructions = sandbox.renderInstructions(row);
    const cwd = sandbox.enter(row.cwd);
    const given = withRoot(harness.launch.argumentsFor(row, version), root);
    const { args, warnings } = harness.launch.prepare?.(setup, given) ?? { args: given, warnings: [] };
    const managed = row.managedSettings && harness.managed?.(row.managedSettings);
    const before = await takeSnapshot(sandbox, signal);

    const program = [...(await namespaceFor(managed?.folder, sandbox, signal)), ...installation.command];
    const { logFile } = harness.launch;
    const logIsFull = () => logFile !== undefined && (statOf(path.join(root, logFile))?.size ?? 0) > outputLimit;
    const watch = () =>
      server.overflow ??
      (logIsFull() ? `wrote more than ${formatSize(outputLimit)} to its log and was stopped` : undefined);
    begin();
    const job = { harness, setup, scratch: sandbox.scratch, exchanges: server.exchanges };
    const { ended, input } = await drive(program, args, { cwd, env, seconds: row.timeout, signal, watch }, job);
    sandbox.scratch.endProcesses();
    ended.cutShort ??= watch();
    if (relay) {
      // A request has its cost only once the server is done with it.
      await server.close();
      relay.settle(server.exchanges, harness.reader.readCosts?.(ended.stdout) ?? []);
    }

    const asked = Object.values(row.extract).flatMap(({ from }) =>
      streams.includes(from) ? [] : path.resolve(root, from),
    );
    return {
      target,
      mode: relay ? 'live' : 'scripted',
      root,
      installFolder,
      launch: { cwd, command: [...program, ...args], env, input },
      overrides: [...warnings, ...(managed?.warnings ?? [])],
      ended,
      log: logFile === undefined ? null : logIsFull() ? '' : (sandbox.read(logFile) ?? ''),
      exchanges: server.exchanges,
      instructions,
      workspace: { before, after: await takeSnapshot(sandbox, signal) },
      ...sandbox.keep(asked, harness.reader.filesToRecord(row, sandbox, server.exchanges)),
      // The trial comes last, because it may leave files.
      sandboxTrial: server.exchanges.some(({ played }) => played)
        ? await harness.launch.trySandbox?.((words) =>
            sandbox.scratch.run([...program, ...words], { cwd, env, seconds: 30, signal }),
          )
        : undefined,
    };
  } finally {
    await server.close();
  }
}
