import type { Mode } from '../core/cell.js';
import { installAttempts, type Night } from '../investigate/nightly.js';
import type { Matrix } from '../matrix/matrix.js';
import { unique } from '../support/json.js';
import { plural } from '../support/text.js';
import { type Block, heading, line, list, paragraph, section } from './blocks.js';
import { changeBlocks } from './changes.js';

/** A summary that is fit to be the body of an issue. */
export function nightlyBlocks(matrix: Matrix, mode: Mode, night: Night): Block[] {
  const { checked, changes, broken, skipped, warnings, stopped, standing, baseline } = night;
  const { title } = matrix.harness;
  const isFirst = baseline !== null && checked[0] === baseline;
  const compared = checked.filter((version) => !isFirst || version !== baseline);
  const story = [
    baseline &&
      (isFirst
        ? `Recorded a baseline on ${title} ${baseline}.`
        : `The matrix was edited, so its baseline was run again on ${baseline}.`),
    compared.length > 0 &&
      `Checked ${plural(compared.length, `${title} release`)}, each against the one before: ${compared.join(', ')}.`,
    checked.length + skipped.length === 0 && !stopped && `No ${title} release is newer than ${night.position}.`,
    `Mode: ${mode}.`,
  ];
  const unchanged = [
    standing.failing.length > 0 && `Rows that fail their expectations: ${standing.failing.join(', ')}.`,
    standing.broken.length > 0 && `Rows that still can't run: ${standing.broken.join(', ')}.`,
  ];
  return [
    heading(`${matrix.name}: ${headline(night, matrix, compared)}`, 1),
    paragraph(story.filter(Boolean).join(' ')),
    ...(stopped ? [paragraph(`Stopped early; the next run starts here again. ${stopped}`, 'bad')] : []),
    ...changeBlocks(changes, matrix.rows.length, checked),
    ...section(
      "Rows that can't run",
      list(broken.map(({ row, version, error }) => line(`row ${row} on ${version}: ${error}`, 'bad'))),
    ),
    ...section(
      `Skipped after ${installAttempts} failed installs`,
      list(skipped.map(({ version, error }) => line(`${version}: ${error}`, 'bad'))),
    ),
    ...section(
      'New warnings',
      list(warnings.map(({ row, version, warning }) => line(`row ${row} on ${version}: ${warning}`, 'warn'))),
    ),
    ...list(unchanged.flatMap((text) => (text ? line(text, 'warn') : []))),
  ];
}

function headline(night: Night, { harness, rows }: Matrix, compared: string[]): string {
  const { changes, broken, skipped, stopped, standing, baseline } = night;
  if (changes.length > 0) return `changed in ${harness.title} ${unique(changes.map(({ to }) => to)).join(', ')}`;
  if (broken.length > 0) return `${plural(broken.length, 'row')} can't run`;
  if (stopped || skipped.length > 0) return 'a release could not be checked';
  if (compared.length > 0) return standing.broken.length < rows.length ? 'nothing changed' : 'still no row can run';
  return baseline ? 'baseline recorded' : 'no new release';
}
