import { type Warning, warning } from '../../core/codes.js';
import { factOf, type Matcher } from '../../core/fact.js';
import type { Fixture, Row } from '../../core/row.js';
import { countMarker } from '../../facts/markers/count.js';
import { holds } from '../../facts/matchers.js';
import { catalogue } from '../../harness/registry.js';
import type { Matrix } from '../../matrix/matrix.js';
import { mapStrings } from '../../support/json.js';
import { memoize, memoizeByText } from '../../support/memoize.js';
import { isSlip, isSwap } from '../../support/text.js';
import { type Check, fixturesIn, hasUnseenInputs, writtenIn } from './check.js';

/** Definition -> its value where the marker is absent, and where it stands once. */
const values: Record<string, [absent: number | boolean, present: number | boolean]> = {
  'markers.<text>': [0, 1],
  'reached.<text>': [false, true],
};

/** Warns about a check for a marker's absence that holds without showing that the marker was kept from the model. */
export function findMarkerWarnings(check: Check): Warning[] {
  const { fact, matcher, expectations, observation } = check;
  const { definition, member: marker = '', child } = catalogue.find(fact) ?? {};
  const [absent, present] = values[definition?.name ?? ''] ?? [];
  if (present === undefined || factOf(observation.facts, fact) !== absent || holds(matcher, present)) return [];
  if (factOf(observation.facts, `reached.${marker}`) !== true) {
    const message = explainerOf(check.row, check.matrix)(marker);
    return message ? [warning('vacuous', message)] : [];
  }
  // A child is meant to lack much of what its parent got.
  if (child !== undefined || `reached.${marker}` in expectations) return [];
  const message = `${JSON.stringify(marker)} is not in the last request, which is all that ${fact} counts, but it reached the model in another. To check for a leak, expect reached.${marker}: false.`;
  return [warning('marker-elsewhere', message)];
}

/** A row's files are searched for a marker once, however many versions are judged. */
const explainerOf = memoize((row: Row, matrix: Matrix) => memoizeByText((marker) => whyUnplanted(matrix, row, marker)));

function whyUnplanted(matrix: Matrix, row: Row, marker: string): string | undefined {
  const written = writtenIn(withoutSearches(row));
  if (countMarker(written, marker) > 0) return undefined;
  const lead = `The marker ${JSON.stringify(marker)} stands nowhere in the row`;
  const isNear = (word: string) => !row.markers.includes(word) && (isSlip(marker, word) || isSwap(marker, word));
  const words = written.replace(/\\[nt]/g, ' ').match(/[\w-]+/g) ?? [];
  const meant = hasUnseenInputs(row) ? undefined : words.find(isNear);
  if (meant) return `${lead}. Did you mean "${meant}"?`;
  if (matrix.rows.some((other) => expectsToFind(other, marker))) return undefined;
  if (fixturesIn(row).some((fixture) => searchOf(fixture)(marker))) return undefined;
  const cause = row.repo ? ' repo leaves out the files that git ignores, as it does most secrets.' : '';
  return `${lead} or its files, and no row expects to find it, so its check could not have failed.${cause} Plant it with files, or add a row that finds it.`;
}

/** A script that searches for a marker doesn't plant it. */
const withoutSearches = (row: Row): Row => ({
  ...row,
  ...mapStrings({ script: row.script, children: row.children, earlier: row.earlier }, (text) =>
    text.replace(/\b(?:grep|rg) [^|;&\n]*/g, ''),
  ),
});

function expectsToFind({ expectations }: Row, marker: string): boolean {
  const rulesOutAbsence = ([fact, matcher]: [string, Matcher | null]) => {
    const { definition, member } = catalogue.find(fact) ?? {};
    const [absent] = values[definition?.name ?? ''] ?? [];
    return member === marker && absent !== undefined && matcher !== null && !holds(matcher, absent);
  };
  return expectations
    .flatMap(({ expect, expectOn, expectLive }) => [expect, expectLive, ...(expectOn ?? []).map(([, some]) => some)])
    .some((matchers) => Object.entries(matchers ?? {}).some(rulesOutAbsence));
}

/** A fixture is searched for a marker once, however many cells share it. */
const searchOf = memoize((fixture: Fixture) => memoizeByText((marker) => isInFixture(fixture, marker)));

function isInFixture(fixture: Fixture, marker: string): boolean {
  const hasMarker = (text: string) => countMarker(text, marker) > 0;
  return fixture.paths.some(hasMarker) || fixture.hasText(hasMarker);
}
