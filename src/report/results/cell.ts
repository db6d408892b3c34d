import path from 'node:path';
import { type Cell, type Mode, warningsOf } from '../../core/cell.js';
import { type FactValue, listOf } from '../../core/fact.js';
import type { GuardVerdict } from '../../core/guard.js';
import type { Row } from '../../core/row.js';
import type { Matrix } from '../../matrix/matrix.js';
import { askedFacts } from '../../matrix/rows/expectations.js';
import { withoutEntities } from '../../support/entities.js';
import { listFolder } from '../../support/files.js';
import { plural, shellLine } from '../../support/text.js';
import { cellGuardBlocks } from '../guard/rows.js';
import { type Block, code, heading, type Line, line, list, paragraph, section } from '../render/blocks.js';
import { allFacts } from './json.js';
import { describePlaces, formatMarker } from './markers.js';
import { cellStepTable } from './steps.js';
import { summariseRepeat, summariseSpend, tones } from './summary.js';
import { formatAbsence, formatFact, formatFailure } from './values.js';

/** What `probe show` prints. `guards` come from the cell's recording, where that is kept. */
export function cellBlocks(matrix: Matrix, mode: Mode, cell: Cell, guards: GuardVerdict[] = []): Block[] {
  const { evidence, error, status } = cell;
  const row = matrix.rows.find(({ id }) => id === cell.row) as Row;
  const about = [
    error ? `error: ${error}` : status,
    mode,
    cell.durationMs > 0 && `${cell.finishedAt} · ${(cell.durationMs / 1000).toFixed(1)} s`,
    summariseSpend([cell]),
    summariseRepeat(cell),
  ];
  const files = evidence ? listFolder(evidence).map((name) => path.join(evidence, name)) : [];
  return [
    heading(`${matrix.name}: row ${cell.row} on ${matrix.harness.title} ${cell.version}`, 1),
    paragraph(about.filter(Boolean).join(' · '), tones[status]),
    ...section('Calls', cellStepTable(row, cell)),
    ...section('Markers', list(markerLines(row, cell))),
    ...cellGuardBlocks(guards),
    ...section('Failures', list(cell.failures.map((failure) => line(formatFailure(failure), 'bad')))),
    ...section('Warnings', list(warningsOf(cell).map(({ code, message }) => line(`${code}: ${message}`, 'warn')))),
    ...section('Command line', code([shellLine(cell.command)], 'sh')),
    ...section('Facts', list(factLines(row, cell, askedFacts(matrix, row, mode)))),
    ...section('Log lines', code(cell.logLines)),
    ...section(
      'Evidence',
      files.length > 0 ? code(files) : [paragraph('None is kept here. Run the row again to get it.')],
    ),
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

function factLines(row: Row, cell: Cell, asked: string[]): Line[] {
  const facts = Object.entries(allFacts(cell));
  const lines = facts
    .filter((entry) => !isForeignDescription(entry, row, asked))
    .map(([fact, value]) =>
      line(`${fact}: ${formatAbsence(cell, fact) ?? formatFact(fact, value, 300)}`, value === null ? 'dim' : undefined),
    );
  const leftOut = facts.length - lines.length;
  const note = `Left out: ${plural(leftOut, 'skill description')} that the row's files don't hold. --json has every fact.`;
  return leftOut > 0 ? [...lines, line(note, 'dim')] : lines;
}

/** Whether a fact is the description of a skill that the row neither brings nor names, such as one of the vendor's. */
function isForeignDescription([fact, value]: [string, FactValue], row: Row, asked: string[]): boolean {
  if (!fact.startsWith('skills.description.') || typeof value !== 'string' || asked.includes(fact)) return false;
  // A harness may cut a description short or escape it, and front matter may quote it or break its lines.
  const lettersOf = (text: string) => withoutEntities(text).replace(/[^\p{L}\p{N}]+/gu, '');
  const start = lettersOf(value).slice(0, 30);
  const holdsIt = (text: string) => lettersOf(text).includes(start);
  const entries = Object.values(row.files);
  const texts = [...row.setup, ...entries.flatMap((entry) => ('text' in entry ? entry.text : []))];
  const folders = [row.repo?.files, ...row.plugins, ...entries.flatMap((entry) => ('from' in entry ? entry.from : []))];
  return !texts.some(holdsIt) && !folders.some((folder) => typeof folder === 'object' && folder.hasText(holdsIt));
}
