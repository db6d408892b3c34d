import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { Observation, Runs } from '../core/cell.js';
import { catalogue } from '../harness/registry.js';
import { placeUnder } from '../support/files.js';
import { digestOf, filterMap, sortKeys } from '../support/json.js';
import { readStored, storedText, unlessCorrupt, writeStored } from './format.js';
import { observationShape, type TrackedCell, toTracked } from './observation-format.js';
import { hasOwnTimes, schema1Cell } from './schema-1/cell.js';
import { factsShape, tokensShape, valuesShape } from './shapes.js';

// A cell is two files. Git sees the tracked file. The prose file, under prose/, has the times, spend, prose and sizes.

const proseShape = z.object({
  /** A digest of the tracked file that this file was written with. */
  of: z.string().optional(),
  finishedAt: z.iso.datetime(),
  durationMs: z.number().optional(),
  tokens: tokensShape.optional(),
  cost: z.number().optional(),
  facts: factsShape,
  varied: valuesShape.optional(),
  /** The stored name of `loadedProse`. */
  keptAside: z.array(z.string()).optional(),
});

export const readTracked = (file: string): Observation | undefined => readStored(file, observationShape, schema1Cell);

export function readCellFiles(file: string): Observation | undefined {
  const tracked = readTracked(file);
  if (!tracked) return undefined;
  // A checkout has no prose file. One that is corrupt, or was written with another tracked file, is not used.
  const prose = unlessCorrupt(() => readStored(proseFileOf(file), proseShape));
  if (prose && belongsTo(tracked, prose)) return withProse(tracked, prose);
  return hasOwnTimes(tracked) ? tracked : { ...tracked, finishedAt: fs.statSync(file).mtime.toISOString() };
}

/** `asked` names the prose facts that go into the tracked file too. */
export async function writeCellFiles(
  root: string,
  file: string,
  observation: Observation,
  asked: string[],
): Promise<void> {
  const tracked = toTracked(observation, asked);
  await writeStored(file, tracked);
  const { finishedAt, durationMs, tokens, cost, runs, loadedProse: keptAside } = observation;
  const facts = filterMap(observation.facts, (fact) => catalogue.isProse(fact));
  const prose = { of: linkTo(tracked), finishedAt, durationMs, tokens, cost, keptAside, facts, varied: runs?.values };
  fs.writeFileSync(placeUnder(root, proseFileOf(file)), storedText(prose));
}

type StoredProse = z.infer<typeof proseShape>;

const proseFileOf = (file: string): string => path.join(path.dirname(file), 'prose', path.basename(file));

const linkTo = ({ digest, source, build, facts, error }: Partial<TrackedCell>): string =>
  digestOf([digest, source, build, facts, error]);

const belongsTo = (tracked: Observation, prose: StoredProse): boolean =>
  hasOwnTimes(tracked) ? prose.finishedAt === tracked.finishedAt : prose.of === linkTo(tracked);

const withProse = (
  tracked: Observation,
  { of: _of, facts, varied, keptAside, ...times }: StoredProse,
): Observation => ({
  ...tracked,
  ...times,
  facts: sortKeys({ ...tracked.facts, ...facts }),
  loadedProse: keptAside,
  ...(tracked.runs && { runs: withVariedProse(tracked.runs, varied) }),
});

function withVariedProse({ count, values, summary }: Runs, varied: Runs['values'] = {}): Runs {
  const prose = filterMap(varied, (fact) => fact in values);
  return {
    count,
    values: { ...values, ...prose },
    ...(summary && { summary: { ...summary, varied: { ...summary.varied, ...prose } } }),
  };
}
