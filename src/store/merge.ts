import path from 'node:path';
import { hasFacts, type Mode, type Observation } from '../core/cell.js';
import { UsageError } from '../support/errors.js';
import { listFolder, resolvePath, statOf } from '../support/files.js';
import { groupBy, unique } from '../support/json.js';
import { readTracked } from './cell-files.js';
import { readEvidence } from './evidence.js';
import { unlessCorrupt } from './format.js';
import { labelOf, modes } from './layout.js';
import { ResultStore } from './result-store.js';
import { readShardPlan, type ShardPlan } from './shards.js';

interface Merged {
  complete: boolean;
  matrices: { name: string; mode: Mode; cells: number; errors: number; missing: string[] }[];
  problems: string[];
}

/** One folder's copy of a cell. */
interface CellCopy {
  cell: Observation;
  /** The prose facts that its tracked file holds. */
  asked: string[];
  /** Whether the name of its version's folder has the harness in it. */
  isShared: boolean;
}

/** Joins result folders. Of two copies of a cell, a good one beats an error, and then the newer wins. */
export async function mergeResults(folders: string[], into: string): Promise<Merged> {
  const problems: string[] = [];
  const sources = unique(folders.map((folder) => resolvePath(folder))).flatMap((folder) => {
    const stores = findStores(folder);
    if (stores.length === 0) problems.push(`${folder} holds no results.`);
    return stores;
  });
  if (sources.length === 0) throw new UsageError(`${problems.join(' ')} Name the --results folders of the shards.`);

  // Everything is read first, so that folders that don't belong together leave the target as it was.
  const joins = [...groupBy(sources, ({ key }) => `${key.name}/${key.mode}`).values()].map((stores) => ({
    target: new ResultStore(into, stores[0].key),
    plan: readShardPlan(stores),
    copies: stores.flatMap((store) => readCopies(store, problems)),
  }));

  const matrices: Merged['matrices'] = [];
  for (const { target, plan, copies } of joins) {
    const { name, mode } = target.key;
    const { missing } = plan;
    const cells = await writeBest(target, plan, copies);
    const errors = cells.filter(({ error }) => error !== null).length;
    matrices.push({ name, mode, cells: cells.length, errors, missing });
    for (const [version, row] of findLost(plan, cells))
      problems.push(`${name}: row ${row} on ${version} is missing from its shard.`);
    for (const shard of missing) problems.push(`${name}: shard ${shard} is missing or did not finish.`);
  }
  return { complete: problems.length === 0, matrices, problems };
}

/** Takes a folder that `--results` named, or one matrix's folder in it. */
function findStores(folder: string): ResultStore[] {
  const candidates = [...listFolder(folder).map((name) => path.join(folder, name)), folder];
  return candidates
    .flatMap((own) => modes.map((mode) => new ResultStore(path.dirname(own), { name: path.basename(own), mode })))
    .filter((store) => statOf(store.folder)?.isDirectory());
}

function readCopies(store: ResultStore, problems: string[]): CellCopy[] {
  const files = store.versions().flatMap((version) => store.cellFiles(version));
  return files.flatMap((file) => {
    const cell = unlessCorrupt(
      () => store.readFile(file),
      (message) => problems.push(message),
    );
    const isShared = path.basename(path.dirname(file)).includes('@');
    return cell ? { cell, asked: readTracked(file)?.loadedProse ?? [], isShared } : [];
  });
}

/** Writes the best copy of each cell, and returns those cells. */
async function writeBest(target: ResultStore, { versions }: ShardPlan, copies: CellCopy[]): Promise<Observation[]> {
  const isShared = copies.some((copy) => copy.isShared) || versions.some((label) => label.includes('@'));
  const byCell = groupBy(copies, ({ cell }) => JSON.stringify([cell.harness, cell.version, cell.row]));
  const best = [...byCell.values()].map((rivals) => rivals.reduce((a, b) => (beats(b.cell, a.cell) ? b : a)));
  for (const [harness, own] of groupBy(best, ({ cell }) => cell.harness)) {
    const store = new ResultStore(target.root, { ...target.key, harness, isShared });
    store.prepare(own.map(({ cell }) => cell.version));
    for (const copy of own) await adopt(store, copy);
  }
  // A planned version without cells keeps a folder, so that a report shows the gap.
  const cells = best.map(({ cell }) => cell);
  const reached = new Set(cells.flatMap(labelsOf));
  target.prepare(versions.filter((label) => !reached.has(label)));
  target.pruneEvidence();
  return cells;
}

const beats = (cell: Observation, other: Observation): boolean =>
  hasFacts(cell) === hasFacts(other) ? cell.finishedAt > other.finishedAt : hasFacts(cell);

async function adopt(target: ResultStore, { cell, asked }: CellCopy): Promise<void> {
  const present = target.readIfSound(cell.version, cell.row);
  // Where a checkout has no times on record, the shard's cell is taken to be the newer.
  if (present && (present.durationMs > 0 || !hasFacts(cell)) && !beats(cell, present)) return;
  await target.save(cell, asked, cell.evidence ? readEvidence(cell.evidence) : undefined);
}

/** Finds the cells that a finished shard should have, and that no folder had. */
function findLost({ due }: ShardPlan, cells: Observation[]): ShardPlan['due'] {
  const found = new Set(cells.flatMap((cell) => labelsOf(cell).map((label) => JSON.stringify([label, cell.row]))));
  return due.filter((cell) => !found.has(JSON.stringify(cell)));
}

/** A plan names a version with or without its harness. */
const labelsOf = ({ harness, version }: Observation): string[] => [version, labelOf(harness, version)];
