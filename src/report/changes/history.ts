import type { History } from '../../investigate/history.js';
import type { Matrix } from '../../matrix/matrix.js';
import { groupBy, unique } from '../../support/json.js';
import { plural } from '../../support/text.js';
import { type Block, heading, line, list, paragraph, section } from '../render/blocks.js';
import { formatNames, formatVersions } from '../results/values.js';
import { headlineOf } from './headline.js';
import { changeBlocks, unstableBlocks } from './list.js';

export interface HistoryQuestion {
  from: string;
  to: string;
  /** The whole range, oldest first. */
  versions: string[];
  facts: string[];
  stride: number;
}

export function historyBlocks(matrix: Matrix, question: HistoryQuestion, found: History): Block[] {
  const { from, to, versions, facts } = question;
  const { changes, rows, unobserved } = found;
  const releases = unique(changes.map((change) => change.to));
  const isCompared = rows.some(({ measured }) => measured.length > 1);
  const headline = isCompared
    ? (headlineOf(changes, matrix, facts, versions) ?? describeNoChange(found))
    : 'nothing could be compared';
  const subject = facts.join(', ') || 'the compared facts and the verdict';
  const where = rows.length === 1 ? `row ${rows[0]?.row}` : `${rows.length} rows`;
  return [
    heading(`${matrix.name}: ${headline}`, 1),
    paragraph(`Followed ${subject} in ${where}, on ${matrix.harness.title} ${from} to ${to} (scripted).`, 'dim'),
    ...(releases.length > 0
      ? [paragraph(`Changed at ${plural(releases.length, 'release')}: ${releases.join(', ')}.`)]
      : []),
    ...changeBlocks(changes, { matrix, rowCount: rows.length, order: versions, asked: facts }),
    ...list(describeDoubts(found, versions).map((text) => line(text, 'warn'))),
    ...(isCompared && unobserved.length > 0
      ? [
          paragraph(
            `Observed on no release: ${unobserved.join(', ')}. Check the name, and that a row asks for it.`,
            'warn',
          ),
        ]
      : []),
    ...unstableBlocks(found.unstable),
    ...section(`The ${versions.length} releases`, coverageBlocks(question, found)),
  ];
}

function describeNoChange({ complete, errors, unstable }: History): string {
  const failed = plural(unique(errors.map(({ version }) => version)).length, 'release');
  if (!complete) return `no answer, because ${failed} could not be tested`;
  if (errors.length > 0) return `${failed} could not be tested, and the others are alike`;
  return unstable.length > 0 ? 'no change, but some facts are unstable' : 'no change found';
}

/** Warns of each change that may have come with a release that could not be tested. */
function describeDoubts({ changes }: History, versions: string[]): string[] {
  return unique(
    changes.flatMap(({ from, to }) => {
      const passed = versions.slice(versions.indexOf(from) + 1, versions.indexOf(to));
      if (passed.length === 0) return [];
      return `A change shown at ${to} may have come with ${formatVersions(passed, versions)}, which could not be tested.`;
    }),
  );
}

function coverageBlocks({ versions, stride }: HistoryQuestion, found: History): Block[] {
  const { measured, inferred, untestable, unknown, tried, errors, rows } = found;
  const entry = (label: string, releases: string[]) =>
    releases.length > 0 ? [line(`${releases.length} ${label}: ${formatVersions(releases, versions)}`)] : [];
  // One cause reads alike on every release but for the version in it.
  const causes = [...groupBy(errors, ({ error, version }) => error.replaceAll(version, '')).values()].map((group) => {
    const releases = formatVersions(unique(group.map(({ version }) => version)), versions);
    return line(`${releases} (${formatNames(unique(group.map(({ row }) => row)), 12)}): ${group[0].error}`, 'warn');
  });
  return [
    ...list([
      ...entry('measured', measured),
      ...entry('inferred from equal neighbours', inferred),
      ...entry(rows.length > 1 ? 'untestable in at least one row' : 'untestable', untestable),
      ...entry('not tried, among untestable ones', unknown),
      ...causes,
    ]),
    paragraph(`Ran ${plural(tried.length, 'release')} this time.`, 'dim'),
    ...(rows.some((row) => row.inferred.length > 0)
      ? [
          paragraph(
            `The stride is ${stride}: a change that was undone in fewer than ${stride} releases may be missed. --every runs them all.`,
            'dim',
          ),
        ]
      : []),
  ];
}
