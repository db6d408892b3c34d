import { type Cell, hasFacts, isOutOfDate, type Status } from '../../core/cell.js';
import { groupBy, sum, unique } from '../../support/json.js';
import { plural, shellLine } from '../../support/text.js';
import { type Block, code, heading, type Line, line, list, paragraph, section } from '../render/blocks.js';
import { type Grid, isAcrossHarnesses, rowIdsOf } from './grid.js';
import { inferredIn, rangeBlocks } from './ranges.js';
import { findingBlocks, unofferedBlocks } from './remarks.js';
import { resultsTable } from './row-table.js';
import { stepTable } from './steps.js';
import { summariseSpend } from './summary.js';

// The results of one matrix file, which has a grid for each of its harnesses.

/** What `probe run` prints. */
export const runBlocks = (grids: Grid[]): Block[] => [
  ...titleBlocks(grids),
  ...tableBlocks(grids),
  ...grids.flatMap((grid) => [...unofferedBlocks(grid, 4), ...findingBlocks(grid)]),
  tally(grids, false),
];

/** The HTML page leaves both out, since its own grid has them. */
interface ReportOptions {
  logs?: boolean;
  ranges?: boolean;
}

/** The whole report. */
export const reportBlocks = (grids: Grid[], options?: ReportOptions): Block[] => [
  ...leadBlocks(grids),
  ...bodyBlocks(grids, options),
];

/** The title of a report, and the headline of each harness's changes. */
export const leadBlocks = (grids: Grid[]): Block[] => [
  ...titleBlocks(grids),
  ...grids.flatMap(({ matrix, headline }) => {
    const harness = isAcrossHarnesses(grids) ? `${matrix.harness.title}: ` : '';
    return headline ? paragraph(`${harness}${headline}.`, 'changed') : [];
  }),
];

export function bodyBlocks(grids: Grid[], { logs = true, ranges = true }: ReportOptions = {}): Block[] {
  const about = grids[0]?.matrix.about;
  return [
    ...tableBlocks(grids),
    tally(grids, true),
    ...grids.flatMap((grid) => [
      ...(ranges ? rangeBlocks(grid) : []),
      ...findingBlocks(grid),
      ...unofferedBlocks(grid, 100),
    ]),
    ...section('About', about ? [{ kind: 'markdown', source: about }] : []),
    ...section(`Shared command line${grids.length > 1 ? 's' : ''}`, code(grids.map(sharedCommand), 'sh')),
    ...grids.flatMap((grid) => section(`Log lines${grid.where}`, logs ? code(logLines(grid)) : [])),
  ];
}

const titleBlocks = (grids: Grid[]): Block[] => [
  heading(joinLines(grids[0]?.matrix.title ?? ''), 1),
  paragraph(describeRun(grids), 'dim'),
];

const tableBlocks = (grids: Grid[]): Block[] => [
  ...resultsTable(grids),
  ...list(rowIdsOf(grids).flatMap((id) => noteLines(grids, id))),
  ...grids.flatMap((grid) => section(`Calls${grid.where}`, stepTable(grid))),
];

const modeNotes = {
  scripted: 'scripted model (what the harness permits, not what a model would choose)',
  live: 'live model',
};

const allCells = (grids: Grid[]): Cell[] => grids.flatMap(({ results }) => results.cells);

/** Says what was run, on what, and when. */
function describeRun(grids: Grid[]): string {
  const cells = allCells(grids);
  const timed = cells.filter(({ durationMs }) => durationMs > 0);
  const dates = unique(timed.map(({ finishedAt }) => finishedAt.slice(0, 10))).sort();
  // git doesn't keep a cell's time, and the dates of some cells are not those of all.
  const isDated = cells.filter(hasFacts).every(({ durationMs }) => durationMs > 0);
  const when = isDated && (dates.length > 1 ? `${dates[0]} to ${dates.at(-1)}` : dates[0]);
  const programs = grids.map(({ matrix, versions }) => {
    const which =
      versions.length > 12 ? `${versions[0]} to ${versions.at(-1)} (${versions.length} versions)` : versions.join(', ');
    return `${matrix.harness.title} ${which}`.trim();
  });
  const local = unique(cells.filter(({ source }) => source !== 'npm').map(({ version }) => version));
  const origin = local.length > 0 && `${local.join(', ')} from a local executable`;
  return [...programs, origin, modeNotes[grids[0]?.results.mode ?? 'scripted'], when].filter(Boolean).join(' · ');
}

/** A note that a row has on only some harnesses names them. */
function noteLines(grids: Grid[], id: string): Line[] {
  const byNote = groupBy(grids, ({ rows }) => rows.find((row) => row.id === id)?.note ?? '');
  return [...byNote].flatMap(([note, same]) => {
    const where = same.length < grids.length ? ` on ${same.map(({ matrix }) => matrix.harness.title).join(', ')}` : '';
    return note ? line(`${id}${where}: ${joinLines(note)}`, 'dim') : [];
  });
}

/** Counts the cells by status. Where inferred cells count, they are not missing. */
function tally(grids: Grid[], countsInferred: boolean): Block {
  const cells = allCells(grids);
  const inferredOf = ({ rows, spansOf }: Grid) => (countsInferred ? sum(rows.flatMap(spansOf).map(inferredIn)) : 0);
  const inferred = sum(grids.map(inferredOf));
  const isComplete = grids.every((grid) => {
    const { results, versions, matrix } = grid;
    const known = results.cells.length + inferredOf(grid);
    return results.complete || (known > results.cells.length && known === versions.length * matrix.rows.length);
  });
  const count = (status: Status) => cells.filter((cell) => cell.status === status && !isOutOfDate(cell)).length;
  const stale = cells.filter(isOutOfDate).length;
  const counts = [
    `${count('ok')} ok`,
    ...(['failed', 'error', 'skipped'] as const).map((status) => count(status) > 0 && `${count(status)} ${status}`),
    stale > 0 && `${stale} out of date`,
  ];
  const spend = summariseSpend(cells);
  const sentences = [
    `${plural(cells.length, 'cell')}: ${counts.filter(Boolean).join(', ')}.`,
    inferred > 0 && `${inferred} more inferred, each from equal results on an earlier and a later version.`,
    spend && `${spend}.`,
    !isComplete && 'Incomplete: some cells have no result.',
  ];
  const text = sentences.filter(Boolean).join(' ');
  if (count('failed') + count('error') > 0) return paragraph(text, 'bad');
  return paragraph(text, isComplete && stale === 0 ? 'good' : 'warn');
}

const sharedCommand = ({ matrix: { harness, base } }: Grid): string =>
  shellLine([harness.release.binary, ...harness.launch.argumentsFor(base)]);

function logLines(grid: Grid): string[] {
  const lines = grid.rows.flatMap((row) => {
    const logged = grid.cellsOf(row).filter((cell) => cell.logLines.length > 0);
    const groups = [...groupBy(logged, (cell) => cell.logLines.join('\n')).values()];
    return groups.flatMap((cells) => ['', `# ${row.id} on ${grid.labelOf(cells)}`, ...cells[0].logLines]);
  });
  return lines.slice(1);
}

/** Joins the lines of a title or note, so that each output can wrap it to its own width. */
const joinLines = (text: string): string =>
  text
    .split(/[\r\n]/)
    .flatMap((part) => part.trim() || [])
    .join(' ');
