import { type Cell, hasFacts, type Mode, type Observation } from '../core/cell.js';
import type { GuardVerdict } from '../core/guard.js';
import type { Row } from '../core/row.js';
import { changedFacts } from '../derive/compare.js';
import { readGuards } from '../derive/guards/facts.js';
import { judge } from '../derive/judge.js';
import { observe } from '../derive/observe.js';
import { readRecording } from '../derive/read.js';
import { isOpenFamily } from '../facts/definition.js';
import { catalogue } from '../harness/registry.js';
import type { Matrix } from '../matrix/matrix.js';
import { rowDigest } from '../matrix/rows/digest.js';
import { filterMap } from '../support/json.js';
import { readRecordingFiles } from './recording-files.js';
import type { ResultStore } from './result-store.js';
import { upgradeSchema1 } from './schema-1/cell.js';

/**
 * Reads a stored cell and judges it by today's matrix. Facts that it lacks are derived from its recording, if that is
 * kept.
 */
export function openCell(store: ResultStore, matrix: Matrix, row: Row, version: string): Cell | undefined {
  const { mode } = store.key;
  const stored = store.read(version, row.id);
  if (stored?.harness !== matrix.harness.name) return undefined;
  const observation = fitToRow(matrix, row, stored, mode);
  return judge(matrix, row, deriveAgain(matrix, row, observation) ?? observation, mode);
}

/** Drops the markers and extracts that the row no longer asks for, or asks for in another way. */
export function fitToRow(matrix: Matrix, row: Row, stored: Observation, mode: Mode): Observation {
  const observation = upgradeSchema1(matrix, row, stored, mode);
  if (observation.digest !== rowDigest(matrix.harness, row)) return observation;
  const due = catalogue.dueFor(row);
  const { facts, asked, unsupported, runs } = observation;
  const fits = (fact: string) => {
    const named = due.get(fact);
    return named || catalogue.isDue(row, fact) ? named?.asked === asked[fact] : !catalogue.find(fact);
  };
  return {
    ...observation,
    facts: filterMap(facts, fits),
    asked: filterMap(asked, fits),
    unsupported: unsupported.filter(fits),
    ...(runs && { runs: { ...runs, values: filterMap(runs.values, fits) } }),
  };
}

/** Reads the routes of a cell's guards from its recording. Returns none if that is gone, or the row has been edited. */
export function openGuards({ harness }: Matrix, row: Row, { evidence }: Observation): GuardVerdict[] {
  if (!evidence || Object.keys(row.guards).length === 0) return [];
  const recording = readRecordingFiles(evidence, rowDigest(harness, row));
  return recording?.guards ? readGuards(harness, row, readRecording(harness, row, recording)) : [];
}

function deriveAgain({ harness }: Matrix, row: Row, stored: Observation): Observation | undefined {
  const { evidence, digest, launchRevision, finishedAt, durationMs } = stored;
  // Only one run of a repeated cell is recorded, and it can't speak for the others.
  if (!evidence || !hasFacts(stored) || stored.runs || digest !== rowDigest(harness, row) || isComplete(row, stored))
    return undefined;
  const recording = readRecordingFiles(evidence, digest);
  const derived = recording && observe(harness, row, recording);
  return derived && agreesWith(stored, derived)
    ? { ...derived, evidence, launchRevision, finishedAt, durationMs }
    : undefined;
}

/** Evidence can be damaged, and a `git pull` can bring another run's cell while the old run's evidence stays. */
function agreesWith(stored: Observation, derived: Observation): boolean {
  if (derived.source !== stored.source) return false;
  // The stored session ran to its end, so only a check that the row has gained since can give an error.
  if (!hasFacts(derived)) return derived.errorCode === 'check-failed';
  return changedFacts(stored, derived, (fact) => fact !== 'warnings').length === 0;
}

function isComplete(row: Row, observation: Observation): boolean {
  const isCurrent = (name: string, revision: number) => catalogue.revisionIn(observation, name) === revision;
  return (
    [...catalogue.dueFor(row).values()].every(({ name, definition }) => isCurrent(name, definition.revision)) &&
    catalogue.definitions.filter(isOpenFamily).every(({ name, revision }) => observation.revisions[name] === revision)
  );
}
