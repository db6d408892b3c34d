import { asError, nothingCollected, type Observation, totalSpend } from '../core/cell.js';
import { distinctWarnings } from '../core/codes.js';
import type { Recording } from '../core/recording.js';
import type { Row } from '../core/row.js';
import type { Target } from '../core/target.js';
import type { Session, Thread } from '../facts/session.js';
import type { Harness } from '../harness/harness.js';
import { plannedCommands } from '../harness/shared/session/commands.js';
import { rowDigest } from '../matrix/rows/digest.js';
import type { ModelRequest } from '../protocol/request.js';
import { RunError } from '../support/errors.js';
import { mapStrings } from '../support/json.js';
import { memoize } from '../support/memoize.js';
import { collectFacts } from './collect.js';
import { findContextWarnings } from './context.js';
import { readEarlier } from './earlier.js';
import { findGuardError, readGuards } from './guards/facts.js';
import { readChildThread, readMainThread, readRecording } from './read.js';
import { makePathRewriter, volatileRemoverOf } from './rewrites.js';
import { findSessionWarnings } from './session-warnings.js';
import { readSweep } from './sweep.js';

/** Returns what is known of a row on a target before any session has run. */
export function blankObservation(harness: Harness, row: Row, { version, source, build }: Target): Observation {
  return {
    row: row.id,
    harness: harness.name,
    version,
    source,
    ...(build && { build }),
    digest: rowDigest(harness, row),
    ...(harness.launch.revision && { launchRevision: harness.launch.revision }),
    ...nothingCollected,
    warnings: [],
    error: null,
    command: plannedCommands(harness, row, version).at(-1)?.[0] ?? [],
    logLines: [],
    evidence: null,
    finishedAt: new Date().toISOString(),
    durationMs: 0,
  };
}

/** Derives a row's facts and warnings from its recording. It starts no process and reads no file. */
export function observe(harness: Harness, row: Row, recording: Recording): Observation {
  const read = readRecording(harness, row, recording);
  const { evidence, reading } = read;
  const exchanges = [...(recording.earlier ?? []), recording].flatMap((session) => session.exchanges);
  const withoutPaths = makePathRewriter(recording);
  const observation: Observation = {
    ...blankObservation(harness, row, recording.target),
    facts: { exit: recording.ended.exitCode },
    logLines: reading.logLines.map(withoutPaths),
    ...(row.sweep && { pluginIds: reading.inventory.plugins, dormant: reading.inventory.dormant }),
    ...(recording.mode === 'live' && totalSpend(exchanges)),
  };

  const thread = readMainThread(read);
  const earlier = readEarlier(harness, row, recording, read);
  const sweep = earlier.error ? undefined : readSweep(harness, row, read);
  const guards = readGuards(harness, row, read);
  const error = earlier.error ?? sweep?.error ?? findGuardError(guards);
  if (error) {
    const isOutage = exchanges.some(({ fault, isOutage }) => fault && isOutage);
    const fault = isOutage || error.code === 'no-sandbox' ? 'environment' : 'session';
    return asError(observation, error.code, withoutPaths(error.message), fault);
  }

  const children = new Map<string, Thread>();
  for (const marker of Object.keys(row.children)) {
    const child = readChildThread(read, marker);
    if (child) children.set(marker, child);
  }
  const contextOf = memoize((request: ModelRequest) => harness.reader.readContext(request, evidence));
  const found = [
    ...(recording.overrides ?? []),
    ...earlier.warnings,
    ...reading.warnings,
    ...findSessionWarnings(evidence, reading),
    ...findContextWarnings([thread, ...children.values()], contextOf),
    ...(sweep?.warnings ?? []),
  ];
  const warnings = distinctWarnings(mapStrings(found, withoutPaths));
  const session: Session = {
    evidence,
    reading,
    warnings,
    thread,
    contextOf,
    decode: harness.protocol.decode,
    swept: sweep?.calls,
    guards,
    earlierOutcomes: earlier.outcomes,
    withoutPaths,
    withoutVolatile: volatileRemoverOf(harness),
  };
  try {
    return { ...observation, ...collectFacts(row, session, children), warnings };
  } catch (thrown) {
    if (!(thrown instanceof RunError)) throw thrown;
    return asError(observation, 'check-failed', withoutPaths(thrown.message), 'session');
  }
}
