import type { Mode } from '../../core/cell.js';
import { installAttempts, type Night } from '../../investigate/nightly/night.js';
import type { Matrix } from '../../matrix/matrix.js';
import { isSkippedByFor } from '../../matrix/rows/select-harness.js';
import { unique } from '../../support/json.js';
import { plural } from '../../support/text.js';
import { type Block, heading, type Line, line, list, paragraph, section } from '../render/blocks.js';
import { formatFailure } from '../results/values.js';
import { headlineOf } from './headline.js';
import { changeBlocks, unstableBlocks } from './list.js';

const causes = {
  baseline: 'It fails on the first baseline.',
  edit: 'An edit to the matrix, or to a file that it loads, did this, and not a release.',
  upgrade: 'A newer probe shows this on the same release, so no release did it.',
  release: 'The release that it was compared with does not fail in this way.',
  machine: 'It now fails on the release before too, so something on this machine changed, and not a release.',
};

/** A summary that is fit to be the body of an issue. */
export function nightlyBlocks(matrix: Matrix, mode: Mode, night: Night, releases?: string[]): Block[] {
  const { checked, changes, failing, broken, mended, skipped, unchecked, warnings, stopped, notes } = night;
  const at = ({ row, version }: { row: string; version: string }) => `row ${row} on ${version}`;
  return [
    heading(`${matrix.name}: ${nightHeadline(night, matrix, releases)}`, 1),
    paragraph([...describeNight(matrix, night), `Mode: ${mode}.`].join(' ')),
    ...(stopped ? [paragraph(`Stopped early; the next run starts here again. ${stopped}`, 'bad')] : []),
    ...unchecked.map((version) =>
      isSkippedByFor(matrix.rows)
        ? paragraph(`Every row's for leaves out ${matrix.harness.title}, so nothing was checked there.`, 'warn')
        : paragraph(
            `Every row's requires leaves out ${version}, so nothing was checked. Widen a range; until then nightly stays silent.`,
            'bad',
          ),
    ),
    ...notes.map((note) => paragraph(note, 'warn')),
    ...section(
      'Rows that newly fail',
      list(
        failing.map((item) =>
          line(`${at(item)}: ${item.failures.map(formatFailure).join('; ')}. ${causes[item.cause]}`, 'bad'),
        ),
      ),
    ),
    ...changeBlocks(changes, { matrix, rowCount: matrix.rows.length, order: checked }),
    ...section("Rows that can't run", list(broken.map((item) => line(`${at(item)}: ${item.error}`, 'bad')))),
    ...section('Rows that run again', list(mended.map((item) => line(at(item), 'good')))),
    ...section(
      `Skipped after ${installAttempts} failed installs`,
      list(skipped.map(({ version, error }) => line(`${version}: ${error}`, 'bad'))),
    ),
    ...unstableBlocks(night.unstable),
    ...section('New warnings', list(warnings.map((item) => line(`${at(item)}: ${item.warning}`, 'warn')))),
    ...list(standingLines(matrix, night)),
  ];
}

const isFirstNight = ({ baseline, checked, unchecked }: Night): boolean =>
  baseline !== null && (checked[0] ?? unchecked[0]) === baseline;

/** The releases that were compared with the one before. */
const comparedIn = (night: Night): string[] =>
  night.checked.filter((version) => !isFirstNight(night) || version !== night.baseline);

function describeNight({ harness: { title }, rows }: Matrix, night: Night): string[] {
  const { checked, skipped, stopped, baseline, position, standing } = night;
  const compared = comparedIn(night);
  return [
    baseline !== null &&
      (isFirstNight(night)
        ? `Recorded a baseline on ${title} ${baseline}.`
        : `${night.upgraded ? 'probe has changed, so the' : 'The matrix was edited, so its'} baseline was run again on ${baseline}.`),
    compared.length > 0 &&
      `Checked ${plural(compared.length, `${title} release`)}, each against the one before: ${compared.join(', ')}.`,
    checked.length + skipped.length === 0 &&
      !stopped &&
      standing.skipped.length < rows.length &&
      `No ${title} release is newer than ${position}.`,
  ].filter((text) => text !== false);
}

export const standingLines = ({ rows }: Matrix, { standing: { failing, broken, skipped }, unchecked }: Night): Line[] =>
  [
    failing.length > 0 && `Rows that fail their expectations: ${failing.join(', ')}.`,
    broken.length > 0 && `Rows that still can't run: ${broken.join(', ')}.`,
    skipped.length === rows.length &&
      unchecked.length === 0 &&
      `Every row is still skipped by its ${isSkippedByFor(rows) ? 'for' : 'requires'}, so nothing is checked.`,
  ].flatMap((text) => (text ? line(text, 'warn') : []));

export function nightHeadline(night: Night, matrix: Matrix, releases?: string[]): string {
  const { rows } = matrix;
  const { changes, failing, broken, skipped, unstable, stopped, standing, baseline } = night;
  const news = headlineOf(changes, matrix, [], releases);
  const gained = unique(failing.filter(({ cause }) => cause === 'release').map(({ row }) => row));
  if (gained.length > 0 && changes.every(({ rank }) => rank !== 'verdict'))
    return `${plural(gained.length, 'row')} ${gained.length === 1 ? 'has' : 'have'} a new failure${news ? `. ${news}` : ''}`;
  if (news) return news;
  if (failing.length > 0) {
    const when = failing.some(({ cause }) => cause === 'edit') ? ' after an edit' : '';
    return `${plural(failing.length, 'row')} ${failing.length === 1 ? 'fails' : 'fail'}${when}`;
  }
  if (broken.length > 0) return `${plural(broken.length, 'row')} can't run`;
  if (stopped || skipped.length > 0) return 'a release could not be checked';
  if (standing.skipped.length === rows.length) return 'nothing was checked';
  if (unstable.length > 0) return 'no change, but some facts are unstable';
  if (comparedIn(night).length > 0)
    return standing.broken.length < rows.length ? 'nothing changed' : 'still no row can run';
  return baseline ? 'baseline recorded' : 'no new release';
}
