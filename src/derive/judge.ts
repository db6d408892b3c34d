import {
  asError,
  type Cell,
  hasFacts,
  type Mode,
  nothingCollected,
  type Observation,
  type Repeat,
} from '../core/cell.js';
import type { ErrorCode } from '../core/codes.js';
import { type Warning, warning } from '../core/codes.js';
import type { Expectations, Facts, FactValue, Failure } from '../core/fact.js';
import type { Row } from '../core/row.js';
import { findFailures } from '../facts/matchers.js';
import { catalogue } from '../harness/registry.js';
import type { Matrix } from '../matrix/matrix.js';
import { rowDigest } from '../matrix/rows/digest.js';
import { expectationsOf, isNamed, isRequiredElsewhere } from '../matrix/rows/expectations.js';
import { RunError } from '../support/errors.js';
import { filterMap, groupBy, mapValues, unique } from '../support/json.js';
import { findCheckWarnings } from './checks/index.js';
import { verdict } from './compare.js';
import { mayBeWrong } from './corrections.js';
import { isLaunchedAsToday } from './revisions.js';

const edited = warning('out-of-date', 'The matrix or its fixtures have changed since this cell ran. Run it again.');
const relaunched = warning(
  'out-of-date',
  'probe has changed how it starts this harness since this cell ran. Run it again.',
);

/** Gives an observation its verdict by today's matrix. A cell that was judged before is judged afresh. */
export function judge(matrix: Matrix, row: Row, observation: Observation, mode: Mode): Cell {
  const unjudged = { failures: [], checkWarnings: [], repeat: undefined };
  if (isRequiredElsewhere(row, observation.version)) {
    const nothing = { ...nothingCollected, warnings: [], error: null, errorCode: undefined, fault: undefined };
    return { ...observation, ...nothing, ...unjudged, runs: undefined, skipped: true, status: 'skipped' };
  }
  const isEdited = observation.skipped || observation.digest !== rowDigest(matrix.harness, row);
  const checkWarnings = isEdited ? [edited] : isLaunchedAsToday(matrix.harness, observation) ? [] : [relaunched];
  if (!hasFacts(observation)) {
    const { runs, skipped } = observation;
    const repeat = runs && (runs.summary ?? { runs: runs.count, held: {}, varied: mapValues(runs.values, distinct) });
    return { ...observation, ...unjudged, checkWarnings, repeat, status: skipped ? 'skipped' : 'error' };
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

  const runs = eachRun(facts, observation).map((run) => findFailures(expectations, run));
  const seen = [...findFailures(expectations, facts), ...runs.flat()];
  const failures = [...groupBy(seen, ({ fact }) => fact).values()].map(([first]) => first);
  const corrected = Object.keys(expectations).filter((fact) => mayBeWrong(row, observation, fact));
  const outOfDate = known.length > 0 ? known : whyStale(lacking, corrected);
  return {
    ...observation,
    facts,
    status: failures.length > 0 ? 'failed' : 'ok',
    failures,
    checkWarnings: [...ofChecks, ...outOfDate],
    repeat: summariseRuns(observation, expectations, runs),
  };
}

function whyStale(lacking: string[], corrected: string[]): Warning[] {
  if (lacking.length + corrected.length === 0) return [];
  const how = lacking.length > 0 ? `without ${lacking.join(', ')}` : `before probe corrected ${corrected.join(', ')}`;
  return [warning('out-of-date', `This cell was stored ${how}, and its recording can't supply that. Run it again.`)];
}

/** Whether an observation has every fact that these names and globs select. */
export function answers(row: Row, observation: Observation, patterns: string[]): boolean {
  const { loadedProse } = observation;
  const isGlob = (pattern: string) => pattern.includes('*');
  const hasGlobs = !loadedProse || patterns.filter(isGlob).every((glob) => isNamed(loadedProse, glob));
  return (
    !hasFacts(observation) ||
    (hasGlobs &&
      findLacking(
        row,
        observation,
        patterns.filter((name) => !isGlob(name)),
      ).length === 0)
  );
}

/** Those of the facts that a run of the row would collect and this observation didn't. Markers and extracts are always wanted. */
function findLacking(row: Row, observation: Observation, wanted: string[]): string[] {
  const asked = [
    ...row.markers.map((text) => `markers.${text}`),
    ...Object.keys(row.extract).map((name) => `extract.${name}`),
  ];
  return unique([...wanted, ...asked]).filter(
    (fact) => catalogue.isDue(row, fact) && catalogue.absenceIn(observation, fact) === 'not-collected',
  );
}

/** The facts of each repeat. */
function eachRun(facts: Facts, { runs }: Observation): Facts[] {
  const varied = filterMap(runs?.values ?? {}, (_fact, values) => values.length > 0);
  return Array.from({ length: runs?.count ?? 0 }, (_, index) => ({
    ...facts,
    ...mapValues(varied, (values) => values[index % values.length] ?? null),
  }));
}

function summariseRuns({ runs }: Observation, expectations: Expectations, failures: Failure[][]): Repeat | undefined {
  if (!runs || runs.summary) return runs?.summary;
  const verdicts = distinct(failures.map(({ length }) => (length > 0 ? 'failed' : 'ok')));
  const held = (fact: string) => failures.filter((run) => run.every((failure) => failure.fact !== fact)).length;
  return {
    runs: runs.count,
    held: mapValues(expectations, (_matcher, fact) => held(fact)),
    varied: { ...mapValues(runs.values, distinct), ...(verdicts.length > 1 && { [verdict]: verdicts }) },
  };
}

const distinct = (values: FactValue[]): FactValue[] =>
  [...groupBy(values, (value) => JSON.stringify(value)).values()].map(([value]) => value);
