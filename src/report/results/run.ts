import { type Cell, hasFacts, isOutOfDate, type Status, warningsOf } from '../../core/cell.js';
import { groupBy, unique } from '../../support/json.js';
import { plural, shellQuote } from '../../support/text.js';
import { headlineOf } from '../changes/headline.js';
import { changeBlocks, formatRows } from '../changes/list.js';
import { type Block, heading, type Line, line, list, paragraph, section, type Tone } from '../render/blocks.js';
import type { Grid } from './grid.js';
import { isAboutSkills } from './question.js';
import { inferredIn, rangeBlocks } from './ranges.js';
import { toTable } from './row-table.js';
import { stepBlocks } from './steps.js';
import { summariseRepeat, summariseSpend, summariseUnoffered } from './summary.js';
import { formatFailure, formatNames } from './values.js';

const modeNotes = {
  scripted: 'scripted model (what the harness permits, not what a model would choose)',
  live: 'live model',
};

/** What was run, on what, and when. */
export function describeRun(grids: Grid[]): string {
  const cells = grids.flatMap(({ results }) => results.cells);
  const dates = unique(
    cells.flatMap(({ finishedAt, durationMs }) => (durationMs > 0 ? finishedAt.slice(0, 10) : [])),
  ).sort();
  const when = dates.length > 1 ? `${dates[0]} to ${dates.at(-1)}` : dates[0];
  const programs = grids.map(({ matrix, versions }) => {
    const which =
      versions.length > 12 ? `${versions[0]} to ${versions.at(-1)} (${versions.length} versions)` : versions.join(', ');
    return `${matrix.harness.title} ${which}`.trim();
  });
  const local = unique(cells.filter(({ source }) => source !== 'npm').map(({ version }) => version));
  const origin = local.length > 0 && `${local.join(', ')} from a local executable`;
  return [...programs, origin, modeNotes[grids[0]?.results.mode ?? 'scripted'], when].filter(Boolean).join(' · ');
}

const describeShared = ({ setups, usual }: Grid): string[] => [
  ...(setups.shared.length > 0 ? [`Set up, unless a row says otherwise: ${setups.shared.join('; ')}.`] : []),
  ...(usual.length > 0 ? [`Observed, unless a row says otherwise: ${usual.join('; ')}.`] : []),
];

export const sharedCommand = ({ matrix: { harness, base } }: Grid): string =>
  [harness.release.binary, ...harness.launch.argumentsFor(base)].map(shellQuote).join(' ');

/** A cell that is inferred from its neighbours is not missing. */
export function tally(grids: Grid[], { withInferred = false } = {}): Line {
  const cells = grids.flatMap(({ results }) => results.cells);
  const inferredOf = ({ rows, spansOf }: Grid) =>
    withInferred ? rows.flatMap(spansOf).reduce((sum, span) => sum + inferredIn(span), 0) : 0;
  const inferred = grids.reduce((sum, grid) => sum + inferredOf(grid), 0);
  const complete = grids.every((grid) => {
    const { results, versions, matrix } = grid;
    const known = results.cells.length + inferredOf(grid);
    return results.complete || (known > results.cells.length && known === versions.length * matrix.rows.length);
  });
  const basis =
    inferred > 0 ? ` ${inferred} more inferred, each from equal results on an earlier and a later version.` : '';
  const count = (status: Status) => cells.filter((cell) => cell.status === status && !isOutOfDate(cell)).length;
  const stale = cells.filter(isOutOfDate).length;
  const counts = [
    `${count('ok')} ok`,
    ...(['failed', 'error', 'skipped'] as const).flatMap((status) =>
      count(status) > 0 ? `${count(status)} ${status}` : [],
    ),
    ...(stale > 0 ? [`${stale} out of date`] : []),
  ];
  const spend = summariseSpend(cells);
  const text = `${plural(cells.length, 'cell')}: ${counts.join(', ')}.${basis}${spend ? ` ${spend}.` : ''}${complete ? '' : ' Incomplete: some cells have no result.'}`;
  return line(text, count('failed') + count('error') > 0 ? 'bad' : complete && stale === 0 ? 'good' : 'warn');
}

/** What `probe run` prints. */
export const runBlocks = (grid: Grid): Block[] => [
  ...head(grid),
  ...unoffered(grid, 4),
  ...findings(grid),
  { kind: 'text', ...tally([grid]) },
];

/** The HTML has `logs` and `ranges` in its grid. */
export interface ReportOptions {
  logs?: boolean;
  ranges?: boolean;
}

/** The whole report. */
export function reportBlocks(grid: Grid, { logs = true, ranges = true }: ReportOptions = {}): Block[] {
  const { about } = grid.matrix;
  const headline = headlineIn(grid);
  return [
    ...head(grid, headline ? [paragraph(`${headline}.`, 'changed')] : []),
    { kind: 'text', ...tally([grid], { withInferred: true }) },
    ...(ranges ? rangeBlocks(grid) : []),
    ...findings(grid),
    ...unoffered(grid, 100),
    ...section('About', about ? [{ kind: 'markdown', source: about }] : []),
    ...section('Shared command line', [{ kind: 'code', language: 'sh', lines: [sharedCommand(grid)] }]),
    ...section('Log lines', logs ? logBlocks(grid) : []),
  ];
}

/** For the newest version only: the count moves with nearly every release, and the changes already say how. */
function unoffered(grid: Grid, mostNames: number): Block[] {
  if (!isAboutSkills(grid.matrix, grid.results.mode)) return [];
  const newest = grid.results.cells.findLast(hasFacts)?.version;
  const cells = grid.results.cells.filter(({ version }) => version === newest);
  const lines = gather({ ...grid, versions: [] }, cells, (cell) =>
    summariseUnoffered(grid.matrix.harness, cell, mostNames),
  );
  return section(`Loaded but not offered${grid.versions.length > 1 ? `, on ${newest}` : ''}`, list(lines));
}

export function logBlocks(grid: Grid): Block[] {
  const lines = grid.rows.flatMap((row) => {
    const logged = grid.cellsOf(row).filter(({ logLines }) => logLines.length > 0);
    return [...groupBy(logged, ({ logLines }) => logLines.join('\n')).values()].flatMap((cells) => {
      return ['', `# ${row.id} on ${grid.labelOf(cells)}`, ...cells[0].logLines];
    });
  });
  return lines.length > 0 ? [{ kind: 'code', lines: lines.slice(1) }] : [];
}

/** Joins the lines of a title or note, so that each output can wrap it to its own width. */
export const asProse = (text: string): string =>
  text
    .split(/[\r\n]/)
    .flatMap((part) => part.trim() || [])
    .join(' ');

function head(grid: Grid, lead: Block[] = []): Block[] {
  return [
    heading(asProse(grid.matrix.title), 1),
    paragraph(describeRun([grid]), 'dim'),
    ...lead,
    ...describeShared(grid).map((text) => paragraph(text)),
    ...(grid.rows.length > 0 ? [toTable(grid)] : []),
    ...list(grid.rows.flatMap(({ id, note }) => (note ? line(`${id}: ${asProse(note)}`, 'dim') : []))),
    ...stepBlocks(grid),
  ];
}

const headlineIn = ({ changes, matrix, changeOptions }: Grid) => headlineOf(changes, matrix, changeOptions.asked);

/** `where` follows each heading. */
export function findings(grid: Grid, where = ''): Block[] {
  const { results, changes, changeOptions } = grid;
  return [
    ...section(`Changes${where}: ${headlineIn(grid)}`, changeBlocks(changes, changeOptions)),
    ...section(`Repeats${where}`, list(gather(grid, results.cells, summariseRepeat))),
    ...problemBlocks(grid, where),
  ];
}

export function problemBlocks(grid: Grid, where = ''): Block[] {
  const { cells } = grid.results;
  return [
    ...section(
      `Warnings${where}`,
      list(gather(grid, cells, (cell) => warningsOf(cell).map(({ message }) => message), 'warn')),
    ),
    ...section(`Failures${where}`, list(gather(grid, cells, ({ failures }) => failures.map(formatFailure), 'bad'))),
    ...section(`Errors${where}`, list(gather(grid, cells, ({ error }) => error ?? undefined, 'bad'))),
  ];
}

/** Each sentence once, led by the rows and versions that it is true of. */
function gather(grid: Grid, cells: Cell[], tell: (cell: Cell) => string | string[] | undefined, tone?: Tone): Line[] {
  const told = cells.flatMap((cell) => [tell(cell) ?? []].flat().map((text) => ({ text, cell })));
  const byRow = [...groupBy(told, ({ text, cell }) => `${cell.row}\0${text}`).values()].map((group) => {
    const where = grid.versions.length > 1 ? ` on ${grid.labelOf(group.map(({ cell }) => cell))}` : '';
    return { text: group[0].text, row: group[0].cell.row, where };
  });
  return [...groupBy(byRow, ({ text, where }) => `${where}\0${text}`).values()].map((group) => {
    const ids = group.map(({ row }) => row);
    const who =
      formatRows(ids, grid.rows.length) === 'all rows'
        ? 'all rows'
        : `${ids.length > 1 ? 'rows' : 'row'} ${formatNames(ids, 12)}`;
    return line(`${who}${group[0].where}: ${group[0].text}`, tone);
  });
}
