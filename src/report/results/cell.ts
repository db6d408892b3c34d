import path from 'node:path';
import type { Cell, Mode } from '../../core/cell.js';
import { warningsOf } from '../../core/cell.js';
import { listOf } from '../../core/fact.js';
import type { GuardVerdict } from '../../core/guard.js';
import type { Row } from '../../core/row.js';
import type { Matrix } from '../../matrix/matrix.js';
import { listFolder } from '../../support/files.js';
import { shellQuote } from '../../support/text.js';
import { cellGuardBlocks } from '../guard/rows.js';
import { type Block, heading, type Line, line, list, paragraph, section } from '../render/blocks.js';
import { allFacts } from './json.js';
import { describePlaces, formatMarker } from './markers.js';
import { cellStepBlocks } from './steps.js';
import { summariseRepeat, summariseSpend, tones } from './summary.js';
import { formatAbsence, formatFact, formatFailure } from './values.js';

/** What `probe show` prints. `guards` are from the cell's recording, where that is kept. */
export function cellBlocks(matrix: Matrix, mode: Mode, cell: Cell, guards: GuardVerdict[] = []): Block[] {
  const { evidence, error, status } = cell;
  const about = [
    mode,
    cell.durationMs > 0 && `${cell.finishedAt} · ${(cell.durationMs / 1000).toFixed(1)} s`,
    summariseSpend([cell]),
    summariseRepeat(cell),
  ];
  const facts = Object.entries(allFacts(cell)).map(([fact, value]) =>
    line(`${fact}: ${formatAbsence(cell, fact) ?? formatFact(fact, value, 300)}`, value === null ? 'dim' : undefined),
  );
  const row = matrix.rows.find(({ id }) => id === cell.row);
  const files = evidence ? listFolder(evidence).map((name) => path.join(evidence, name)) : [];
  return [
    heading(`${matrix.name}: row ${cell.row} on ${matrix.harness.title} ${cell.version}`, 1),
    paragraph(error ? `error: ${error}` : status, tones[status]),
    paragraph(about.filter(Boolean).join(' · '), 'dim'),
    ...section('Command line', [{ kind: 'code', language: 'sh', lines: [cell.command.map(shellQuote).join(' ')] }]),
    ...section('Failures', list(cell.failures.map((failure) => line(formatFailure(failure), 'bad')))),
    ...section('Warnings', list(warningsOf(cell).map(({ code, message }) => line(`${code}: ${message}`, 'warn')))),
    ...(row ? [...cellStepBlocks(row, cell), ...section('Markers', list(markerLines(row, cell)))] : []),
    ...cellGuardBlocks(guards),
    ...section('Facts', list(facts)),
    ...section('Log lines', cell.logLines.length > 0 ? [{ kind: 'code', lines: cell.logLines }] : []),
    ...section('Evidence', [
      files.length > 0 ? { kind: 'code', lines: files } : paragraph('None is kept here. Run the row again to get it.'),
    ]),
  ];
}

const markerLines = (row: Row, { facts }: Cell): Line[] =>
  row.markers.flatMap((marker) => {
    const places = listOf(facts, `reachedBy.${marker}`);
    if (!places) return [];
    const how =
      places.length > 0 ? `reached the model through ${describePlaces(places, row)}` : 'did not reach the model';
    return line(`${formatMarker(marker)} ${how}`);
  });
