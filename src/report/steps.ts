import { type Cell, hasFacts } from '../core/cell.js';
import { factOf } from '../core/fact.js';
import type { Row } from '../core/row.js';
import { type Call, callsIn } from '../core/script.js';
import { stepOutcomes } from '../facts/session.js';
import { expectationsOf } from '../matrix/expectations.js';
import { groupBy } from '../support/json.js';
import { type Block, type Line, line, section } from './blocks.js';
import type { Grid } from './table.js';
import { abridge } from './values.js';

const mostCalls = 200;

/** Each scripted call, what came of it and what stopped it, for the rows in which a name alone wouldn't say. */
export function stepBlocks(grid: Grid): Block[] {
  const rows = grid.rows.flatMap((row) => {
    const cells = grid.cellsOf(row).filter(hasFacts);
    const calls = callsIn(row.script);
    if (!needsTable(row, cells, grid)) return [];
    return calls
      .slice(0, mostCalls)
      .map(({ name, step }, index) => [
        [line(index === 0 ? row.id : '')],
        [line(name)],
        [line(describeCall(step))],
        ...outcomeColumns(cells, `step.${name}`, grid),
      ]);
  });
  return section(
    'Calls',
    rows.length > 0 ? [{ kind: 'table', head: ['Run', 'Step', 'Call', 'Outcome', 'Means'], rows }] : [],
  );
}

function needsTable(row: Row, cells: Cell[], { results }: Grid): boolean {
  const calls = callsIn(row.script);
  const outcomes = cells.flatMap(({ facts }) => calls.flatMap(({ name }) => factOf(facts, `step.${name}`) ?? []));
  const isExpected = cells.some(({ version }) =>
    Object.keys(expectationsOf(row, version, results.mode)).some((fact) => fact.startsWith('step.')),
  );
  const wasStopped = outcomes.some((outcome) => outcome !== 'ok' && outcome !== 'refused' && outcome !== 'failed');
  const isMixed = new Set(outcomes).size > 1 && calls.some(({ step }) => !('skill' in step));
  return outcomes.length > 0 && (wasStopped || (calls.length > 1 && (isExpected || isMixed)));
}

function outcomeColumns(cells: Cell[], fact: string, grid: Grid): [Line[], Line[]] {
  const hasFailed = ({ failures }: Cell) => failures.some((failure) => failure.fact === fact);
  const groups = [...groupBy(cells, (cell) => `${factOf(cell.facts, fact)} ${hasFailed(cell)}`).values()];
  const outcomeOf = ([{ facts }]: [Cell, ...Cell[]]) => String(factOf(facts, fact) ?? 'not observed');
  const meanings: Record<string, string> = stepOutcomes;
  return [
    groups.map((group) => {
      const label = groups.length > 1 ? `${grid.labelOf(group)}: ` : '';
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

function describeCall(call: Call): string {
  if ('bash' in call) return `bash: ${abridge(call.bash.replace(/\s+/g, ' '), 60)}`;
  if ('read' in call) return `read: ${call.read}`;
  if ('write' in call) return `write: ${call.write}`;
  if ('agent' in call) return `agent: ${abridge(call.agent.replace(/\s+/g, ' '), 60)}`;
  if ('skill' in call) return `skill: ${call.skill}`;
  const [first] = Object.values(call.input).filter((value) => typeof value === 'string');
  return first === undefined ? call.tool : `${call.tool}: ${abridge(first.replace(/\s+/g, ' '), 60)}`;
}
