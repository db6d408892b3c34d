import { Catalogue } from '../facts/catalogue.js';
import { sharedFacts } from '../facts/definitions/index.js';
import { UsageError } from '../support/errors.js';
import { suggest } from '../support/text.js';
import { claudeCode } from './claude-code/index.js';
import { codex } from './codex/index.js';
import { copilot } from './copilot/index.js';
import type { Harness } from './harness.js';
import { pi } from './pi/index.js';

/** The first harness is the default. */
export const harnesses: [Harness, ...Harness[]] = [claudeCode, pi, codex, copilot];

/** Every fact of every harness. */
export const catalogue = new Catalogue([...sharedFacts, ...harnesses.flatMap(({ reader }) => reader.facts ?? [])]);

export const harnessNames = harnesses.map(({ name }) => name);

export function findHarness(name = harnesses[0].name): Harness {
  const harness = harnesses.find((candidate) => candidate.name === name);
  if (!harness) throw new UsageError(`Unknown harness "${name}".${suggest(name, harnessNames)}`);
  return harness;
}
