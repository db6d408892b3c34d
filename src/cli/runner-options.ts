import type { Matrix } from '../matrix/matrix.js';
import { openRelay } from '../model/relay.js';
import { liveProtocol } from '../protocol/registry.js';
import { checkLive, type RunnerOptions } from '../run/runner.js';
import { UsageError } from '../support/errors.js';
import type { Options } from './options.js';
import { tell } from './output.js';

/** Says how a command's sessions run. Call it once, because the relay's spending limit is for the whole command. */
export function runnerOptions({ jobs, repeat, live, maxCost }: Options, signal: AbortSignal): RunnerOptions {
  if (maxCost !== undefined && !live)
    throw new UsageError('--max-cost goes with --live. A scripted run costs nothing.');
  const relay = live ? openRelay(process.env, maxCost) : undefined;
  if (relay) tell(`Live: relaying to ${relay.upstream.url} with ${relay.upstream.variable}, up to $${relay.maxCost}`);
  return { jobs, repeat, relay, signal, progress: tell };
}

/** Refuses `--live` on a harness that can't run live. Call it before `runnerOptions`, which asks for a credential. */
export function checkLiveOn(matrices: Matrix[], { live }: Options): void {
  if (live) for (const { harness } of matrices) checkLive(harness, liveProtocol);
}

export function oneRowId({ row = [] }: Options): string | undefined {
  if (row.length > 1) throw new UsageError('This command takes one --row.');
  return row[0];
}
