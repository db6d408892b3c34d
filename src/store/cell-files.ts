import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { Observation } from '../core/cell.js';
import { catalogue } from '../harness/registry.js';
import { placeUnder } from '../support/files.js';
import { digestOf, filterMap, sortKeys } from '../support/json.js';
import { readStored, storedText, unlessCorrupt, writeStored } from './format.js';
import { factsShape, observationShape, tokensShape, toTracked, valuesShape } from './observation-format.js';
import { schema1Cell } from './schema-1/migrate.js';

// A cell is two files. Git sees the first. The second, under prose/, has its times, spend, prose and sizes.

const asideShape = z.object({
  /** Tells which version of the first file this one goes with. */
  of: z.string().optional(),
  finishedAt: z.iso.datetime(),
  durationMs: z.number().optional(),
  tokens: tokensShape.optional(),
  cost: z.number().optional(),
  facts: factsShape,
  varied: valuesShape.optional(),
  keptAside: z.array(z.string()).optional(),
});

const asideFile = (file: string): string => path.join(path.dirname(file), 'prose', path.basename(file));

export const readTracked = (file: string): Observation | undefined =>
  readStored<Observation>(file, { 1: schema1Cell, 2: observationShape });

export function readCellFiles(file: string): Observation | undefined {
  const tracked = readTracked(file);
  if (!tracked) return undefined;
  // A checkout doesn't have the second file, and a torn one counts as none.
  const aside = unlessCorrupt(() => readStored(asideFile(file), { 1: asideShape, 2: asideShape }));
  const isSchema1 = 'status' in tracked;
  if (!aside || (isSchema1 ? aside.finishedAt !== tracked.finishedAt : aside.of !== linkTo(tracked)))
    return isSchema1 ? tracked : { ...tracked, finishedAt: fs.statSync(file).mtime.toISOString() };

  const { of: _of, facts, varied, keptAside, ...times } = aside;
  const { runs } = tracked;
  const values = filterMap(varied ?? {}, (fact) => fact in (runs?.values ?? {}));
  const schema1 = runs?.schema1 && { schema1: { ...runs.schema1, varied: { ...runs.schema1.varied, ...values } } };
  return {
    ...tracked,
    ...times,
    facts: sortKeys({ ...tracked.facts, ...facts }),
    keptAside,
    ...(runs && { runs: { ...runs, values: { ...runs.values, ...values }, ...schema1 } }),
  };
}

/** `asked` names the prose and sizes that go where git sees them. */
export async function writeCellFiles(
  root: string,
  file: string,
  observation: Observation,
  asked: string[],
): Promise<void> {
  const tracked = toTracked(observation, asked);
  await writeStored(file, tracked);
  const { finishedAt, durationMs, tokens, cost, runs, keptAside } = observation;
  const facts = filterMap(observation.facts, (fact) => catalogue.isAside(fact));
  const aside = { of: linkTo(observationShape.parse(tracked)), finishedAt, durationMs, tokens, cost, keptAside };
  fs.writeFileSync(placeUnder(root, asideFile(file)), storedText({ ...aside, facts, varied: runs?.values }));
}

const linkTo = ({ digest, source, build, facts, error }: Observation): string =>
  digestOf([digest, source, build, facts, error]);
