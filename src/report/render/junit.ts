import { type Cell, warningsOf } from '../../core/cell.js';
import { describeSkip, type Row } from '../../core/row.js';
import { sum } from '../../support/json.js';
import type { Grid } from '../results/grid.js';
import { formatFailure } from '../results/values.js';
import { escapeXml, oneLine } from './blocks.js';

interface Case {
  name: string;
  cell?: Cell;
  outcome?: { tag: 'failure' | 'error' | 'skipped'; message: string };
}

/** A suite for each version and a case for each row. A cell that is missing or out of date is no pass. */
export function renderJunit(grids: Grid[]): string {
  const suites = grids.flatMap(suitesOf);
  const name = grids[0]?.matrix.name ?? '';
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${attributes({ name, ...counts(suites.flatMap(({ cases }) => cases)) })}>`,
    ...suites.flatMap(({ name, classname, cases }) => [
      `  <testsuite ${attributes({ name, ...counts(cases), time: secondsOf(cases) })}>`,
      ...cases.flatMap((item) => renderCase(item, classname)),
      '  </testsuite>',
    ]),
    '</testsuites>\n',
  ].join('\n');
}

function suitesOf(grid: Grid) {
  const { matrix, results, versions } = grid;
  // A harness with no results has a suite too, so that its absence shows.
  return (versions.length > 0 ? versions : ['no version']).map((version) => ({
    name: `${matrix.name} on ${matrix.harness.name} ${version} (${results.mode})`,
    // Jenkins reads what stands before the last dot as a package, so the only dot follows the matrix's name.
    classname: [matrix.name, `${matrix.harness.name} ${version} (${results.mode})`]
      .map((part) => part.replaceAll('.', '_'))
      .join('.'),
    cases: matrix.rows.map((row): Case => {
      const cell = grid.cellsOf(row).find((candidate) => candidate.version === version);
      return { name: row.id, cell, outcome: outcomeOf(cell, row) };
    }),
  }));
}

function outcomeOf(cell: Cell | undefined, row: Row): Case['outcome'] {
  if (!cell) return { tag: 'skipped', message: 'No result is stored for this cell.' };
  const outOfDate = cell.checkWarnings.find(({ code }) => code === 'out-of-date');
  if (cell.status === 'error') return { tag: 'error', message: cell.error ?? '' };
  if (cell.status === 'failed') return { tag: 'failure', message: cell.failures.map(formatFailure).join('\n') };
  if (cell.status === 'skipped') return { tag: 'skipped', message: `The row ${describeSkip(row)}.` };
  return outOfDate && { tag: 'skipped', message: outOfDate.message };
}

function renderCase({ name, cell, outcome }: Case, classname: string): string[] {
  const { tag, message = '' } = outcome ?? {};
  const warnings = cell ? warningsOf(cell).map((item) => item.message) : [];
  return [
    `    <testcase ${attributes({ name, classname, time: secondsOf([{ cell }]) })}>`,
    ...(tag
      ? [`      <${tag} ${attributes({ message: message.split('\n')[0] ?? '' })}>${escapeXml(message)}</${tag}>`]
      : []),
    ...(warnings.length > 0 ? [`      <system-out>${escapeXml(warnings.join('\n'))}</system-out>`] : []),
    '    </testcase>',
  ];
}

const secondsOf = (cases: Pick<Case, 'cell'>[]): number =>
  Math.round(sum(cases.map(({ cell }) => cell?.durationMs))) / 1000;

function counts(cases: Case[]): Record<string, number> {
  const count = (tag: string) => cases.filter(({ outcome }) => outcome?.tag === tag).length;
  return { tests: cases.length, failures: count('failure'), errors: count('error'), skipped: count('skipped') };
}

const attributes = (values: Record<string, string | number>): string =>
  Object.entries(values)
    .map(([name, value]) => `${name}="${escapeXml(oneLine(String(value)))}"`)
    .join(' ');
