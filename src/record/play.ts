import fs from 'node:fs';
import path from 'node:path';
import type { Warning } from '../core/codes.js';
import type { EarlierSession, Snapshot } from '../core/recording.js';
import { withRoot } from '../core/root.js';
import type { SessionSetup } from '../harness/harness.js';
import { outputLimit } from '../process/spawn.js';
import { statOf } from '../support/files.js';
import { formatSize } from '../support/size.js';
import { driveSession } from './drive.js';
import { makeNamespace } from './namespace.js';
import type { Sandbox } from './sandbox.js';
import type { CellServer } from './serve.js';
import type { SessionContext } from './session.js';
import { takeSnapshot, withChanges } from './workspace.js';

/** A cell that is laid out, with its server. */
export interface PreparedCell extends CellServer {
  context: SessionContext;
  sandbox: Sandbox;
}

export interface Played {
  session: EarlierSession;
  /** Warnings about settings that probe overrode. */
  warnings: Warning[];
  /** The workspace as the session found it, with what `meanwhile` commands did to it. */
  before: Snapshot;
  /** The words that start the harness. */
  program: string[];
}

/** Runs one session in a cell. It continues the last of `earlier`, if there is one. */
export async function playSession(
  setup: SessionSetup,
  env: Record<string, string>,
  { context, sandbox, server, begin }: PreparedCell,
  earlier: Played[],
): Promise<Played> {
  const { harness, installation, signal } = context;
  const { row, version } = setup;
  const { root, scratch } = sandbox;
  const cwd = sandbox.enter(row.cwd);
  const given = withRoot(harness.launch.argumentsFor(row, version), root);
  const { args, warnings } = harness.launch.prepare?.(setup, given) ?? { args: given, warnings: [] };
  const previous = earlier.at(-1)?.session;
  const firstArgs = (previous && harness.drivers.continuation?.argumentsFor(args, previous.ended.stdout)) ?? args;
  const managed = row.managedSettings && harness.managed?.(row.managedSettings);
  const program = [...(await makeNamespace(managed?.folder, sandbox, signal)), ...installation.command];
  const limits = { env, seconds: row.timeout, signal };

  let before = await takeSnapshot(sandbox, signal);
  let failure: unknown;
  begin(row, async (command) => {
    try {
      const found = await takeSnapshot(sandbox, signal);
      await sandbox.runCommand('meanwhile', command, installation.command, limits);
      before = withChanges(before, found, await takeSnapshot(sandbox, signal));
    } catch (error) {
      failure ??= error;
      throw error;
    }
  });

  const logFile = harness.launch.logFile && path.join(root, harness.launch.logFile);
  if (logFile && previous) fs.rmSync(logFile, { force: true });
  const logIsFull = () => logFile !== undefined && (statOf(logFile)?.size ?? 0) > outputLimit;
  const watch = () =>
    (failure ? 'was stopped' : server.overflow) ??
    (logIsFull() ? `wrote more than ${formatSize(outputLimit)} to its log and was stopped` : undefined);
  const job = { harness, setup, scratch, exchanges: server.exchanges, firstArgs };
  const { ended, ...driven } = await driveSession(program, args, { ...limits, cwd, watch }, job);
  if (failure) throw failure;
  ended.cutShort ??= watch();
  const session = {
    launch: { cwd, command: [...program, ...firstArgs], env, ...driven },
    ended,
    log: logFile === undefined ? null : logIsFull() ? '' : (sandbox.read(logFile) ?? ''),
    exchanges: server.exchanges.slice(earlier.flatMap((one) => one.session.exchanges).length),
  };
  return { session, warnings: [...warnings, ...(managed?.warnings ?? [])], before, program };
}
