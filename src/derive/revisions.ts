import { hasFacts, type Observation } from '../core/cell.js';
import type { Selector } from '../core/fact.js';
import type { Harness } from '../harness/harness.js';
import { catalogue } from '../harness/registry.js';

// These tests tell whether today's probe would observe the same row and release differently from a stored cell.

export const isLaunchedAsToday = ({ launch }: Harness, { launchRevision }: Observation): boolean =>
  (launchRevision ?? 1) === (launch.revision ?? 1);

/** Whether probe has since corrected how it works out one of the observation's facts. */
export const hasCorrectedFact = (observation: Observation): boolean =>
  Object.keys(observation.facts).some((fact) => {
    const revision = catalogue.definitionOf(fact)?.revision;
    return revision !== undefined && catalogue.revisionIn(observation, fact) !== revision;
  });

/** Whether `other` has a selected fact that `stored` lacks or has at an earlier revision, so that a change could hide. */
export const isBehind = (stored: Observation, other: Observation, selected: Selector): boolean =>
  hasFacts(stored) &&
  hasFacts(other) &&
  Object.keys({ ...stored.facts, ...other.facts })
    .filter(selected)
    .some((fact) => (catalogue.revisionIn(stored, fact) ?? 0) < (catalogue.revisionIn(other, fact) ?? 0));
