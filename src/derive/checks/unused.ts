import semver from 'semver';
import type { Matchers, Row } from '../../core/row.js';
import type { Matrix } from '../../matrix/matrix.js';

/** Expectations that are written and never judged: a sentence for each. */
export const findUnused = (matrix: Matrix, row: Row, version: string): string[] => [
  ...row.expectations
    .flatMap(({ expectOn }) => expectOn ?? [])
    .flatMap(([range]) => whyNever(range, matrix, row, version) ?? []),
  ...emptyEntries(row).map(
    (fact) => `${fact} is given no value, so nothing is checked. Write [] for an empty list, or {observed: false}.`,
  ),
];

// Verdicts need no network, so a range is held against what the matrix itself shows of the harness's versions.
function whyNever(
  range: string,
  { harness, versions }: Matrix,
  { requires }: Row,
  version: string,
): string | undefined {
  const lead = `expectOn "${range}" can never apply`;
  const least = semver.minVersion(range);
  if (!least) return `${lead}: no version is in that range.`;
  if (!semver.intersects(range, `>=${harness.release.oldest}`))
    return `${lead}: probe runs ${harness.title} ${harness.release.oldest} and newer.`;
  if (requires !== undefined && !semver.intersects(range, requires)) return `${lead}: the row requires ${requires}.`;
  const major = Math.max(...[version, ...versions].map((known) => semver.coerce(known)?.major ?? 0));
  return least.major > major + 1
    ? `expectOn "${range}" starts at ${least.version}, far beyond ${version}. Check its dots.`
    : undefined;
}

/** An entry with no value removes an earlier one. These have none to remove. */
function emptyEntries({ expectations }: Row): string[] {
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
}
