import { type Cell, hasFacts, isOutOfDate } from '../../core/cell.js';
import { factOf } from '../../core/fact.js';
import type { Row } from '../../core/row.js';
import { isStopped } from '../../facts/session.js';
import { expectationsOf } from '../../matrix/rows/expectations.js';
import { groupBy, unique } from '../../support/json.js';
import { type Block, type Line, line, table } from '../render/blocks.js';
import { describeCall, type ScriptedCall, scriptedCalls } from './calls.js';
import type { Grid } from './grid.js';
import { markersBroughtBy } from './markers.js';

const mostCalls = 200;

/** What the name of an outcome leaves unsaid. `ok`, `denied-by-rule` and `denied-by-hook` say it all. */
const explanations: Record<string, Line> = {
  failed: line('no guard is known to have caused it', 'dim'),
  refused: line('no such tool or skill, or bad input', 'dim'),
  denied: line("the harness doesn't say by what", 'dim'),
  'not-approved': line('no guard: it only lacked a yes', 'warn'),
  'not-judged': line("it waits for a yes from auto mode's model, which probe's server can't give", 'warn'),
  'not observed': line('it got no result', 'dim'),
};

/** A table of each scripted call and its outcome, for the rows in which the summary of the result wouldn't say. */
export function stepTable(grid: Grid): Block[] {
  const rows = grid.rows.flatMap((row) => {
    const cells = grid.cellsOf(row).filter(hasFacts);
    if (!needsTable(row, cells, grid)) return [];
    return scriptedCalls(row)
      .slice(0, mostCalls)
      .map((call, index) => [[line(index === 0 ? row.id : '')], ...callColumns(call, cells, grid.labelOf)]);
  });
  return toTable(['Run'], rows);
}

/** A table of every call of one cell. */
export function cellStepTable(row: Row, cell: Cell): Block[] {
  if (!hasFacts(cell) || isOutOfDate(cell)) return [];
  const rows = scriptedCalls(row).map((call) => callColumns(call, [cell], () => cell.version));
  return toTable([], rows);
}

/** "Means" is left out where no outcome needs it. */
function toTable(firstTitles: string[], rows: Line[][][]): Block[] {
  const hasMeanings = rows.some((row) => row.at(-1)?.length);
  const head = [...firstTitles, 'Step', 'Call', 'Outcome', ...(hasMeanings ? ['Means'] : [])];
  return table(
    head,
    rows.map((row) => row.slice(0, head.length)),
  );
}

function needsTable(row: Row, cells: Cell[], { results }: Grid): boolean {
  const calls = scriptedCalls(row);
  const outcomes = cells.flatMap(({ facts }) => calls.flatMap(({ fact }) => factOf(facts, fact) ?? []));
  if (outcomes.length === 0) return false;
  if (outcomes.map(String).some(isStopped) || calls.some(({ owner }) => owner !== undefined)) return true;
  const broughtMarker = ({ facts }: Cell) => calls.some((call) => markersBroughtBy(call, facts).length > 0);
  if (calls.length === 1) return cells.some((cell) => cell.status === 'failed' && broughtMarker(cell));
  const isMixed = new Set(outcomes).size > 1 && calls.some(({ step }) => !('skill' in step));
  const expectsStep = ({ version }: Cell) =>
    Object.keys(expectationsOf(row, version, results.mode)).some((fact) => fact.startsWith('step.'));
  return isMixed || cells.some(expectsStep) || cells.some(broughtMarker);
}

function callColumns(call: ScriptedCall, cells: Cell[], labelOf: Grid['labelOf']): Line[][] {
  const outcomeOf = ({ facts }: Cell) => String(factOf(facts, call.fact) ?? 'not observed');
  const hasFailed = ({ failures }: Cell) => failures.some(({ fact }) => fact === call.fact);
  const labelled = (describe: (cell: Cell) => string) => {
    const groups = [...groupBy(cells, describe).values()];
    return groups.map((group) => ({ cell: group[0], label: groups.length > 1 ? `${labelOf(group)}: ` : '' }));
  };
  const outcomes = labelled((cell) => `${outcomeOf(cell)} ${hasFailed(cell)}`).map(({ cell, label }) =>
    hasFailed(cell) ? line(`✗ ${label}${outcomeOf(cell)}`, 'bad') : line(label + outcomeOf(cell)),
  );
  const markersOf = ({ facts }: Cell) => markersBroughtBy(call, facts).join(', ');
  const brought = labelled(markersOf).flatMap(({ cell, label }) =>
    markersOf(cell) ? line(`${label}brought in ${markersOf(cell)}`) : [],
  );
  return [
    [line(call.owner === undefined ? call.name : `${call.owner}: ${call.name}`)],
    [line(describeCall(call.step))],
    outcomes,
    [...unique(cells.map(outcomeOf)).flatMap((outcome) => explanations[outcome] ?? []), ...brought],
  ];
}
