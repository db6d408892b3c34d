import semver from 'semver';
import type { Matchers, Row } from '../../core/row.js';
import type { Matrix } from '../../matrix/matrix.js';
import { memoize } from '../../support/memoize.js';

/** Finds the expectations that are written and never judged, and returns a sentence for each. */
export function findUnused(matrix: Matrix, row: Row, version: string): string[] {
  const unusedRanges = readRanges(row, matrix).flatMap(({ range, least, fault }) => {
    if (fault) return `expectOn "${range}" can never apply: ${fault}.`;
    return least && isFarBeyond(least, [version, ...matrix.versions])
      ? `expectOn "${range}" starts at ${least.version}, far beyond ${version}. Check its dots.`
      : [];
  });
  const empty = findEmptyEntries(row).map(
    (fact) => `${fact} is given no value, so nothing is checked. Write [] for an empty list, or {observed: false}.`,
  );
  return [...unusedRanges, ...empty];
}

/** Reads a row's `expectOn` ranges once, however many versions are judged. */
const readRanges = memoize((row: Row, matrix: Matrix) =>
  row.expectations
    .flatMap(({ expectOn }) => expectOn ?? [])
    .map(([range]) => ({ range, least: semver.minVersion(range), fault: whyNever(range, matrix, row) })),
);

// Verdicts need no network, so a range is checked only against the versions that the matrix and the harness name.
function whyNever(range: string, { harness }: Matrix, { requires }: Row): string | undefined {
  const { oldest } = harness.release;
  if (!semver.minVersion(range)) return 'no version is in that range';
  if (!semver.intersects(range, `>=${oldest}`)) return `probe runs ${harness.title} ${oldest} and newer`;
  if (requires !== undefined && !semver.intersects(range, requires)) return `the row requires ${requires}`;
  return undefined;
}

const isFarBeyond = (least: semver.SemVer, versions: string[]): boolean =>
  versions.every((version) => least.major > (semver.coerce(version)?.major ?? 0) + 1);

/** An entry with no value removes an earlier layer's entry. This finds the ones that have nothing to remove. */
const findEmptyEntries = memoize(({ expectations }: Row): string[] => {
  const [scripted, live] = [new Set<string>(), new Set<string>()];
  const visit = (matchers: Matchers | null, earlier: Set<string>) =>
    Object.entries(matchers ?? {}).flatMap(([fact, matcher]) => {
      if (matcher !== null) earlier.add(fact);
      return earlier.has(fact) || scripted.has(fact) ? [] : fact;
    });
  return expectations.flatMap(({ expect, expectOn, expectLive }) => [
    ...[expect, ...(expectOn ?? []).map(([, matchers]) => matchers)].flatMap((matchers) => visit(matchers, scripted)),
    ...visit(expectLive, live),
  ]);
});
