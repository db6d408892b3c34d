import type { Recording } from '../core/recording.js';
import type { Row } from '../core/row.js';
import { type ReadSession, readRecording } from '../derive/read.js';
import { sweepRow } from '../derive/sweep.js';
import { recordSession, type SessionContext } from '../record/session.js';
import { RunError } from '../support/errors.js';
import { unique } from '../support/json.js';

/** Adds to a row's recording a scripted session that calls every skill name that is known. */
export async function addSweep(recording: Recording, row: Row, live: SessionContext): Promise<Recording> {
  const context = { ...live, relay: undefined };
  const session = readRecording(context.harness, row, recording);
  if (session.error || !context.harness.skillTool) return recording;

  const mayHideNames = Object.keys({ ...row.settings, ...row.managedSettings, ...row.env }).length > 0;
  const open = mayHideNames ? await runUnconfigured(sweepRow(row, []), context) : { ...session, recording };
  if (open.error) return { ...recording, sweep: { names: [], recording: open.recording } };
  const names = unique([...session.reading.inventory.names, ...open.reading.inventory.names]).sort();
  return { ...recording, sweep: { names, recording: await recordSession(sweepRow(row, names), context) } };
}

/** A setting can hide a name that still answers, so names are also taken from the row without its settings and env. */
async function runUnconfigured(row: Row, context: SessionContext): Promise<ReadSession & { recording: Recording }> {
  const run = async (trial: Row) => {
    const recording = await recordSession(trial, context);
    return { ...readRecording(context.harness, trial, recording), recording };
  };
  const bare = { ...row, settings: {}, managedSettings: row.managedSettings && {} };
  const open = await run({ ...bare, env: {} }).catch((error: unknown) => {
    if (!(error instanceof RunError)) throw error;
  });
  // The row's setup, or the session itself, may need its env.
  return open && !open.error ? open : run(bare);
}
