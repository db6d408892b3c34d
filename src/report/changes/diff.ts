import type { Diff, DiffSide } from '../../investigate/diff.js';
import { type Block, heading, line, list, paragraph, section } from '../render/blocks.js';
import { buildGrid } from '../results/grid.js';
import { schema } from '../results/json.js';
import { hasQuestion } from '../results/question.js';
import { problemBlocks } from '../results/remarks.js';
import { causesOf, type Question, questionOf } from './causes.js';
import { answerOf } from './headline.js';
import { type ChangeGroup, foldGroups, groupBlocks, groupCauses, modelWarnings, unstableBlocks } from './list.js';

/** What `probe diff` prints. What the matrix asks about comes first, and the other changes follow. */
export function diffBlocks(diff: Diff): Block[] {
  const { form, from, to, changes, errors, notCompared } = diff;
  const gaps = [
    ['Skipped on one side, so not compared', notCompared?.rows ?? []],
    ['Observed on one harness only, so not compared', notCompared?.facts ?? []],
  ] as const;
  const isWhole = errors.length === 0 && !notCompared?.rows.length;
  const gap = form === 'rows' ? 'The rows could not be compared.' : 'Not every row could be compared.';
  return [
    heading(`${from.matrix.name}: ${describeSides(diff)} (${diff.mode})`, 1),
    ...(changes.length > 0 ? changeSections(diff) : []),
    ...(isWhole && changes.length === 0 ? [paragraph(form === 'releases' ? 'No changes.' : 'No differences.')] : []),
    ...(isWhole ? [] : [paragraph(gap, 'warn')]),
    ...list(gaps.flatMap(([lead, names]) => (names.length > 0 ? line(`${lead}: ${names.join(', ')}.`, 'dim') : []))),
    ...unstableBlocks(diff.unstable ?? []),
    ...(form === 'harnesses' ? [from, to] : [from]).flatMap((side) => sideProblems(diff, side)),
  ];
}

/** What `probe diff --json` prints. */
export function diffJson({ form, mode, from, to, changes, unstable, notCompared, errors }: Diff) {
  const { name, harness } = from.matrix;
  return {
    schema,
    name,
    harness: harness.name,
    mode,
    complete: errors.length === 0,
    ...(form === 'rows' && { version: from.version }),
    from: from.label,
    to: to.label,
    changes,
    ...(unstable && { unstable }),
    ...(notCompared && { notCompared }),
    errors: errors.map(({ row, harness, version, error }) => ({
      row,
      ...(form === 'harnesses' && { harness }),
      version,
      error,
    })),
  };
}

function describeSides({ form, from, to }: Diff): string {
  const [first, second] = [from, to].map(({ matrix, version }) => `${matrix.harness.title} ${version}`);
  if (form === 'rows') return `${from.label} → ${to.label} on ${first}`;
  return `${first} → ${form === 'releases' ? to.version : second}`;
}

function changeSections(diff: Diff): Block[] {
  const { form, mode, from, to, changes } = diff;
  const isReleases = form === 'releases';
  const causes = causesOf(changes, questionOfSides(diff));
  const groups = groupCauses(causes);
  const describe = (some: ChangeGroup[]) => {
    // Only a release has bookkeeping of its own, or moves an alias.
    const folded = some.filter(({ change, isAsked }) => isReleases && !isAsked && change.rank === 'bookkeeping');
    const shown = some.filter((group) => !folded.includes(group));
    return [
      ...groupBlocks(shown, { rowCount: form === 'rows' ? undefined : from.rows.length }),
      ...(isReleases ? modelWarnings(some) : []),
      ...foldGroups('Bookkeeping', folded),
    ];
  };
  const headline = isReleases ? answerOf(causes) : undefined;
  if (![from, to].some(({ matrix }) => hasQuestion(matrix, mode)))
    return [...(headline ? [heading(headline)] : []), ...describe(groups)];

  const asked = groups.filter(({ isAsked }) => isAsked);
  const [noun, title] = isReleases ? ['change', headline] : ['difference', 'What the matrix asks about'];
  return [
    ...section(title ?? '', describe(asked)),
    ...(asked.length > 0 ? [] : [paragraph(`No ${noun} was seen in what the matrix asks about.`)]),
    ...section(`Other ${noun}s`, describe(groups.filter(({ isAsked }) => !isAsked))),
  ];
}

/** A fact is asked about if either side asks about it. */
function questionOfSides({ form, from, to }: Diff): Question {
  const [first, second] = [questionOf(from.matrix), questionOf(to.matrix)];
  return (row, fact) => first(form === 'rows' ? from.label : row, fact) || second(row, fact);
}

/** The warnings and errors on one side's harness. A failed expectation is no problem of a comparison. */
function sideProblems({ form, mode, cells }: Diff, { matrix }: DiffSide): Block[] {
  const harness = matrix.harness.name;
  const own = cells.filter((cell) => cell.harness === harness).map((cell) => ({ ...cell, failures: [] }));
  const grid = buildGrid(matrix, { name: matrix.name, harness, mode, complete: true, cells: own });
  return problemBlocks(form === 'harnesses' ? grid : { ...grid, where: '' });
}
