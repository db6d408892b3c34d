import * as z from 'zod';
import { hasFacts, type Mode, type Observation, type Status } from '../../core/cell.js';
import { warning } from '../../core/codes.js';
import type { Row } from '../../core/row.js';
import { catalogue, harnesses } from '../../harness/registry.js';
import type { Matrix } from '../../matrix/matrix.js';
import { rowDigest } from '../../matrix/rows/digest.js';
import { expectedFacts } from '../../matrix/rows/expectations.js';
import { filterMap } from '../../support/json.js';
import { commonFields, statusShape, tokensShape } from '../shapes.js';
import { repeatShape } from './carried.js';
import { schema1Digest } from './digest.js';
import { shippedDigests } from './shipped.js';

// Schema 1 stored a cell with its verdict and times, under a digest that covers the row's checks too.

/** The families that schema 1 collected, each at its first revision. */
const families = [
  'calls.code.<name>',
  'calls.result.<name>',
  'skills.description.<name>',
  'log.loaded.plugin.<name>',
  'mcp.<server>',
];
/** The facts that schema 1 left out for a child that never started. */
const ofChildren = /^child\.[\w-]+\.(tools\.offered$|calls\.|markers\.)/;

export const schema1Cell: z.ZodType<Observation & { status: Status }> = z
  .object({
    ...commonFields,
    status: statusShape,
    warnings: z.array(z.string()),
    finishedAt: z.iso.datetime(),
    durationMs: z.number(),
    tokens: tokensShape.optional(),
    cost: z.number().optional(),
    repeat: repeatShape.optional(),
  })
  .transform(({ repeat, ...cell }) => ({
    ...cell,
    harness: (harnesses.find(({ release }) => release.binary === cell.command[0]) ?? harnesses[0]).name,
    formerDigest: cell.digest,
    ...(cell.status === 'skipped' && { skipped: true as const }),
    ...(cell.error !== null && { errorCode: 'uncoded' as const }),
    warnings: cell.warnings.map((message) => warning('uncoded', message)),
    unsupported: [],
    revisions: Object.fromEntries(families.map((name) => [name, 1])),
    asked: {},
    loadedProse: Object.keys(cell.facts).filter((fact) => catalogue.isProse(fact)),
    evidence: null,
    ...(repeat && {
      runs: { count: repeat.runs, values: filterMap(repeat.varied, (fact) => fact !== 'verdict'), summary: repeat },
    }),
  }));

/** Whether a cell was just read from a tracked file of schema 1, which holds its times as well. */
export const hasOwnTimes = (tracked: Observation): boolean => 'status' in tracked;

/** Gives an observation of schema 1 today's digest if its row is unchanged, and fills in what only the row can tell. */
export function upgradeSchema1(matrix: Matrix, row: Row, observation: Observation, mode: Mode): Observation {
  const { digest, facts, loadedProse } = observation;
  if (digest !== observation.formerDigest) return observation;
  if (digest !== schema1Digest(matrix, row) && shippedDigests[digest] !== rowDigest(matrix.harness, row))
    return observation;
  const due = hasFacts(observation) ? [...catalogue.dueFor(row).values()] : [];
  const started = (child?: string) => `child.${child}.tools.offered` in facts;
  const unstarted = due.filter(({ name, child }) => ofChildren.test(name) && !started(child));
  return {
    ...observation,
    digest: rowDigest(matrix.harness, row),
    facts: { ...Object.fromEntries(unstarted.map(({ name }) => [name, null])), ...facts },
    asked: Object.fromEntries(due.flatMap(({ name, asked }) => (asked && name in facts ? [[name, asked]] : []))),
    loadedProse: loadedProse && [...loadedProse, ...matrix.watch, ...expectedFacts(row, mode)],
  };
}
