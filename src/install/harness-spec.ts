import semver from 'semver';
import type { Harness } from '../harness/harness.js';
import { harnesses, harnessNames } from '../harness/registry.js';
import { UsageError } from '../support/errors.js';
import { suggest } from '../support/text.js';

/** Splits `NAME@SPEC`. A harness's name alone stands for its latest release. */
export function splitHarness(written: string): { harness?: Harness; spec: string } {
  const [, name = '', spec] = /^([a-z][\w-]*)(?:@(.*))?$/is.exec(written) ?? [];
  const harness = harnesses.find((candidate) => candidate.name === name);
  if (harness) return { harness, spec: spec?.trim() || 'latest' };
  if (spec === undefined || spec.includes('/')) return { spec: written };
  throw new UsageError(`Unknown harness "${name}" in ${written}.${suggest(name, harnessNames)}`);
}

/** A version, range or path belongs to one harness. A dist-tag and `installed` mean something on each. */
const isOfOneHarness = (spec: string): boolean => spec.includes('/') || semver.validRange(spec) !== null;

/** Returns the specs that apply to one of a matrix's harnesses, without their prefix. */
export function specsFor(harness: Harness, all: Harness[], specs: string[]): string[] {
  return specs.flatMap((written) => {
    const { harness: named, spec } = splitHarness(written);
    if (named) return named === harness ? spec : [];
    if (all.length === 1 || !isOfOneHarness(spec)) return spec;
    throw new UsageError(
      `Say which harness ${spec} belongs to: ${all.map(({ name }) => `${name}@${spec}`).join(' or ')}.`,
    );
  });
}

/** Refuses a spec whose harness is not in `all`. */
export function checkHarnesses(specs: string[], all: Harness[]): void {
  for (const written of specs) {
    const { harness } = splitHarness(written);
    if (!harness || all.includes(harness)) continue;
    throw new UsageError(
      `${written} names ${harness.title}, and only ${all.map(({ title }) => title).join(', ')} can be named here. A matrix lists its own under harness:.`,
    );
  }
}
