import { type Cell, hasFacts, isOutOfDate } from '../../core/cell.js';
import { factOf } from '../../core/fact.js';
import type { Row } from '../../core/row.js';
import { stepOutcomes } from '../../facts/session.js';
import { expectationsOf } from '../../matrix/rows/expectations.js';
import { groupBy } from '../../support/json.js';
import { type Block, type Line, line, section } from '../render/blocks.js';
import { describeCall, type ScriptedCall, scriptedCalls } from './calls.js';
import type { Grid } from './grid.js';
import { markersBroughtBy } from './markers.js';

const mostCalls = 200;
const head = ['Step', 'Call', 'Outcome', 'Means'];

/** Each scripted call, what came of it and what stopped it, for the rows in which a name alone wouldn't say. */
export function stepBlocks(grid: Grid): Block[] {
  const rows = grid.rows.flatMap((row) => {
    const cells = grid.cellsOf(row).filter(hasFacts);
    if (!needsTable(row, cells, grid)) return [];
    return callRows(row, cells, grid.labelOf).map((columns, index) => [[line(index === 0 ? row.id : '')], ...columns]);
  });
  return callsSection(['Run', ...head], rows);
}

/** The same for one cell. */
export const cellStepBlocks = (row: Row, cell: Cell): Block[] =>
  callsSection(head, hasFacts(cell) && !isOutOfDate(cell) ? callRows(row, [cell], () => cell.version) : []);

const callsSection = (titles: string[], rows: Line[][][]): Block[] =>
  section('Calls', rows.length > 0 ? [{ kind: 'table', head: titles, rows }] : []);

const callRows = (row: Row, cells: Cell[], labelOf: Grid['labelOf']): Line[][][] =>
  scriptedCalls(row)
    .slice(0, mostCalls)
    .map((call) => {
      const [outcomes, meanings] = outcomeColumns(cells, call.fact, labelOf);
      return [
        [line(call.owner === undefined ? call.name : `${call.owner}: ${call.name}`)],
        [line(describeCall(call.step))],
        outcomes,
        [...meanings, ...broughtLines(call, cells, labelOf)],
      ];
    });

function needsTable(row: Row, cells: Cell[], { results }: Grid): boolean {
  const calls = scriptedCalls(row);
  const outcomes = cells.flatMap(({ facts }) => calls.flatMap(({ fact }) => factOf(facts, fact) ?? []));
  const isExpected = cells.some(({ version }) =>
    Object.keys(expectationsOf(row, version, results.mode)).some((fact) => fact.startsWith('step.')),
  );
  const wasStopped = outcomes.some((outcome) => outcome !== 'ok' && outcome !== 'refused' && outcome !== 'failed');
  const isMixed = new Set(outcomes).size > 1 && calls.some(({ step }) => !('skill' in step));
  const hasOtherThread = calls.some(({ owner }) => owner !== undefined);
  const broughtMarker = cells.some(
    ({ facts, status }) =>
      (calls.length > 1 || status === 'failed') && calls.some((call) => markersBroughtBy(call, facts).length > 0),
  );
  return (
    outcomes.length > 0 &&
    (wasStopped || hasOtherThread || broughtMarker || (calls.length > 1 && (isExpected || isMixed)))
  );
}

function broughtLines(call: ScriptedCall, cells: Cell[], labelOf: Grid['labelOf']): Line[] {
  const groups = groupBy(cells, ({ facts }) => markersBroughtBy(call, facts).join(', '));
  return [...groups].flatMap(([markers, group]) =>
    markers ? line(`${groups.size > 1 ? `${labelOf(group)}: ` : ''}brought in ${markers}`) : [],
  );
}

function outcomeColumns(cells: Cell[], fact: string, labelOf: Grid['labelOf']): [Line[], Line[]] {
  const hasFailed = ({ failures }: Cell) => failures.some((failure) => failure.fact === fact);
  const groups = [...groupBy(cells, (cell) => `${factOf(cell.facts, fact)} ${hasFailed(cell)}`).values()];
  const outcomeOf = ([{ facts }]: [Cell, ...Cell[]]) => String(factOf(facts, fact) ?? 'not observed');
  const meanings: Record<string, string> = stepOutcomes;
  return [
    groups.map((group) => {
      const label = groups.length > 1 ? `${labelOf(group)}: ` : '';
      return hasFailed(group[0]) ? line(`✗ ${label}${outcomeOf(group)}`, 'bad') : line(label + outcomeOf(group));
    }),
    [...new Set(groups.map(outcomeOf))].map((outcome) =>
      line(
        meanings[outcome] ?? 'it got no result',
        outcome === 'not-approved' || outcome === 'not-judged' ? 'warn' : 'dim',
      ),
    ),
  ];
}
