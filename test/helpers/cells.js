import { catalogue } from '#src/harness/registry.js';
import { parseMatrices } from '#src/matrix/load.js';
import { rowDigest } from '#src/matrix/rows/digest.js';

export const matrixOf = (source) =>
  parseMatrices(typeof source === 'string' ? source : JSON.stringify(source), 'm.yaml')[0];

const currentRevisions = (facts) =>
  Object.fromEntries(
    Object.keys(facts)
      .map((fact) => catalogue.definitionOf(fact))
      .flatMap((definition) => (definition?.revision > 1 ? [[definition.name, definition.revision]] : [])),
  );

/** A cell with these fields, as if it had just run. */
export function cellOf(fields = {}, matrix = undefined) {
  const row = matrix?.rows.find(({ id }) => id === (fields.row ?? 'a'));
  return {
    row: 'a',
    harness: 'claude-code',
    version: '2.1.303',
    status: 'ok',
    facts: {},
    unsupported: [],
    revisions: currentRevisions(fields.facts ?? {}),
    asked: {},
    failures: [],
    checkWarnings: [],
    warnings: [],
    error: null,
    evidence: null,
    digest: row ? rowDigest(matrix.harness, row) : 'digest',
    launchRevision: matrix?.harness.launch.revision,
    source: 'npm',
    command: ['claude', '-p'],
    logLines: [],
    finishedAt: '2026-01-02T03:04:05.000Z',
    durationMs: 500,
    ...fields,
  };
}

export const seeded = { seed: 64, numRuns: 200 };

/** The draws of a property that writes files. `.ci/run` sets ALL_DRAWS, and other runs take the first fifth. */
export const slowDraws = (all) => (process.env.ALL_DRAWS ? all : all / 5);
