import { asError, type Cell, hasFacts, type Mode, nothingCollected, type Observation } from '../core/cell.js';
import { type ErrorCode, type Warning, warning } from '../core/codes.js';
import type { Row } from '../core/row.js';
import { findFailures } from '../facts/matchers.js';
import { catalogue } from '../harness/registry.js';
import type { Matrix } from '../matrix/matrix.js';
import { rowDigest } from '../matrix/rows/digest.js';
import { expectationsOf, isSkippedOnVersion, matchesAnyPattern } from '../matrix/rows/expectations.js';
import { RunError } from '../support/errors.js';
import { filterMap, firstOfEach, unique } from '../support/json.js';
import { findCheckWarnings } from './checks/index.js';
import { isAffectedByCorrection } from './corrections.js';
import { factsOfRuns, summariseRuns } from './repeat.js';
import { isLaunchedAsToday } from './revisions.js';

const editedWarning = warning(
  'out-of-date',
  'The matrix or its fixtures have changed since this cell ran. Run it again.',
);
const launchWarning = warning(
  'out-of-date',
  'probe has changed how it starts this harness since this cell ran. Run it again.',
);

/** Gives an observation its verdict by today's matrix. A cell that was judged before is judged afresh. */
export function judge(matrix: Matrix, row: Row, observation: Observation, mode: Mode): Cell {
  const unjudged = { failures: [], checkWarnings: [], repeat: undefined };
  if (isSkippedOnVersion(row, observation.version)) {
    const nothing = { ...nothingCollected, warnings: [], error: null, errorCode: undefined, fault: undefined };
    return { ...observation, ...nothing, ...unjudged, runs: undefined, skipped: true, status: 'skipped' };
  }
  const isEdited = observation.skipped || observation.digest !== rowDigest(matrix.harness, row);
  const checkWarnings = isEdited
    ? [editedWarning]
    : isLaunchedAsToday(matrix.harness, observation)
      ? []
      : [launchWarning];
  if (!hasFacts(observation)) {
    const repeat = summariseRuns(observation, {}, []);
    return { ...observation, ...unjudged, checkWarnings, repeat, status: observation.skipped ? 'skipped' : 'error' };
  }
  const error = (code: ErrorCode, message: string): Cell => ({
    ...asError(observation, code, message, 'session'),
    ...unjudged,
    checkWarnings,
    status: 'error',
  });
  const { facts, version } = observation;
  const wasAllBlocked = Boolean(facts['prompts.blocked']) && facts['tools.offered'] === null;
  if (wasAllBlocked && !('prompts.blocked' in expectationsOf(row, version, mode))) {
    return error(
      'no-main-request',
      'A hook stopped every prompt, so the session made no main request. If that is meant, expect prompts.blocked.',
    );
  }
  try {
    return judgeFacts(matrix, row, observation, mode, checkWarnings);
  } catch (thrown) {
    if (!(thrown instanceof RunError)) throw thrown;
    return error('check-failed', thrown.message);
  }
}

function judgeFacts(matrix: Matrix, row: Row, observation: Observation, mode: Mode, known: Warning[]): Cell {
  const all = expectationsOf(row, observation.version, mode);
  const lacking = findLacking(row, observation, Object.keys(all));
  const expectations = filterMap(all, (fact) => !lacking.includes(fact));
  const ofChecks = known.length > 0 ? [] : findCheckWarnings({ matrix, row, observation, mode, expectations });
  const codes = unique([...observation.warnings, ...ofChecks].map(({ code }) => code)).sort();
  const facts = 'warnings' in observation.facts ? { ...observation.facts, warnings: codes } : observation.facts;

  const runs = factsOfRuns(facts, observation).map((run) => findFailures(expectations, run));
  const seen = [...findFailures(expectations, facts), ...runs.flat()];
  const failures = firstOfEach(seen, ({ fact }) => fact);
  const corrected = Object.keys(expectations).filter((fact) => isAffectedByCorrection(row, observation, fact));
  const outOfDate = known.length > 0 ? known : describeStale(lacking, corrected);
  return {
    ...observation,
    facts,
    status: failures.length > 0 ? 'failed' : 'ok',
    failures,
    checkWarnings: [...ofChecks, ...outOfDate],
    repeat: summariseRuns(observation, expectations, runs),
  };
}

function describeStale(lacking: string[], corrected: string[]): Warning[] {
  if (lacking.length + corrected.length === 0) return [];
  const how = lacking.length > 0 ? `without ${lacking.join(', ')}` : `before probe corrected ${corrected.join(', ')}`;
  return [warning('out-of-date', `This cell was stored ${how}, and its recording can't supply that. Run it again.`)];
}

/** Whether an observation has every fact that these names and globs select. */
export function answers(row: Row, observation: Observation, patterns: string[]): boolean {
  if (!hasFacts(observation)) return true;
  const { loadedProse } = observation;
  const globs = patterns.filter((pattern) => pattern.includes('*'));
  const names = patterns.filter((pattern) => !pattern.includes('*'));
  if (loadedProse && !globs.every((glob) => matchesAnyPattern(loadedProse, glob))) return false;
  return findLacking(row, observation, names).length === 0;
}

/**
 * Finds the wanted facts that a run of the row would collect and this observation lacks. Markers and extracts are
 * always wanted.
 */
function findLacking(row: Row, observation: Observation, wanted: string[]): string[] {
  const asked = [
    ...row.markers.map((text) => `markers.${text}`),
    ...Object.keys(row.extract).map((name) => `extract.${name}`),
  ];
  return unique([...wanted, ...asked]).filter(
    (fact) => catalogue.isDue(row, fact) && catalogue.absenceIn(observation, fact) === 'not-collected',
  );
}
