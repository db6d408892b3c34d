import path from 'node:path';
import type { Observation } from '../core/cell.js';
import { hasFacts, type Mode } from '../core/cell.js';
import { UsageError } from '../support/errors.js';
import { listFolder, resolvePath, statOf } from '../support/files.js';
import { groupBy, unique } from '../support/json.js';
import { readTracked } from './cell-files.js';
import { readEvidence } from './evidence.js';
import { unlessCorrupt } from './format.js';
import { labelOf, modes } from './layout.js';
import { ResultStore } from './result-store.js';
import { type Manifest, readManifests } from './shards.js';

export interface Merged {
  complete: boolean;
  matrices: { name: string; mode: Mode; cells: number; errors: number; missing: string[] }[];
  problems: string[];
}

/** Joins result folders. Of two copies of a cell, a good one beats an error, and then the newer wins. */
export async function mergeResults(folders: string[], into: string): Promise<Merged> {
  const problems: string[] = [];
  const sources = unique(folders.map((folder) => resolvePath(folder))).flatMap((folder) => {
    const stores = storesIn(folder);
    if (stores.length === 0) problems.push(`${folder} holds no results.`);
    return stores;
  });
  if (sources.length === 0) throw new UsageError(`${problems.join(' ')} Name the --results folders of the shards.`);

  // Everything is read first, so that folders that don't belong together leave the target as it was.
  const joins = [...groupBy(sources, ({ key }) => `${key.name}/${key.mode}`).values()].map((stores) => ({
    target: new ResultStore(into, stores[0].key),
    ...checkShards(stores),
    copies: stores.flatMap((store) => readCopies(store, problems)),
  }));

  const matrices: Merged['matrices'] = [];
  for (const { target, versions, missing, due, copies } of joins) {
    const { name, mode } = target.key;
    const isShared = copies.some((copy) => copy.isShared) || versions.some((label) => label.includes('@'));
    const storeOf = (harness?: string) => new ResultStore(into, { name, mode, harness, isShared });
    const byCell = groupBy(copies, ({ cell }) => JSON.stringify([labelOf(cell.harness, cell.version), cell.row]));
    const best = [...byCell.values()].map((rivals) => rivals.reduce((a, b) => (beats(b.cell, a.cell) ? b : a)));
    for (const [harness, own] of groupBy(best, ({ cell }) => cell.harness)) {
      const store = storeOf(harness);
      store.prepare(own.map(({ cell }) => cell.version));
      for (const copy of own) await adopt(store, copy);
    }
    // A planned version without cells keeps a folder, so that a report shows the gap.
    const labelsOf = ({ cell }: Copy) => [cell.version, labelOf(cell.harness, cell.version)];
    const reached = new Set(best.flatMap(labelsOf));
    target.prepare(versions.filter((label) => !reached.has(label)));
    target.pruneEvidence();
    const errors = best.filter(({ cell }) => cell.error !== null).length;
    matrices.push({ name, mode, cells: best.length, errors, missing });
    const found = new Set(
      best.flatMap((copy) => labelsOf(copy).map((label) => JSON.stringify([label, copy.cell.row]))),
    );
    const lost = due.filter((cell) => !found.has(JSON.stringify(cell)));
    problems.push(...lost.map(([version, row]) => `${name}: row ${row} on ${version} is missing from its shard.`));
    problems.push(...missing.map((shard) => `${name}: shard ${shard} is missing or did not finish.`));
  }
  return { complete: problems.length === 0, matrices, problems };
}

interface Copy {
  cell: Observation;
  /** The prose and sizes that its tracked file holds. */
  asked: string[];
  /** Whether its folder names its harness. */
  isShared: boolean;
}

/** A folder is one that `--results` named, or one matrix's folder in it. */
function storesIn(folder: string): ResultStore[] {
  const candidates = [
    ...listFolder(folder).map((name) => [folder, name]),
    [path.dirname(folder), path.basename(folder)],
  ];
  return candidates
    .flatMap(([root = '', name = '']) => modes.map((mode) => new ResultStore(root, { name, mode })))
    .filter((store) => statOf(store.folder)?.isDirectory());
}

function checkShards(stores: [ResultStore, ...ResultStore[]]): {
  versions: string[];
  missing: string[];
  due: Manifest['cells'];
} {
  const manifests = stores.flatMap(readManifests);
  const [first] = manifests;
  if (!first) return { versions: [], missing: [], due: [] };
  if (manifests.some(({ plan }) => plan !== first.plan)) {
    throw new UsageError(
      `The shards of ${stores[0].key.name} come from different runs: their matrix, rows, versions or N differ. Give every shard the same exact --on.`,
    );
  }
  const missing = Array.from({ length: first.count }, (_, index) => index + 1)
    .filter((index) => !manifests.some((manifest) => manifest.index === index && manifest.finished))
    .map((index) => `${index}/${first.count}`);
  return {
    versions: first.versions,
    missing,
    due: manifests.flatMap(({ finished, cells }) => (finished ? cells : [])),
  };
}

function readCopies(store: ResultStore, problems: string[]): Copy[] {
  return store
    .versions()
    .flatMap((version) => store.cellFiles(version))
    .flatMap((file) => {
      const cell = unlessCorrupt(
        () => store.readFile(file),
        (message) => problems.push(message),
      );
      return cell
        ? { cell, asked: readTracked(file)?.keptAside ?? [], isShared: path.basename(path.dirname(file)).includes('@') }
        : [];
    });
}

const beats = (cell: Observation, other: Observation): boolean =>
  hasFacts(cell) === hasFacts(other) ? cell.finishedAt > other.finishedAt : hasFacts(cell);

async function adopt(target: ResultStore, { cell, asked }: Copy): Promise<void> {
  const present = target.readIfSound(cell.version, cell.row);
  // Where a checkout has no times on record, the shard's cell is taken to be the newer.
  if (present && (present.durationMs > 0 || !hasFacts(cell)) && !beats(cell, present)) return;
  await target.save(cell, asked, cell.evidence ? readEvidence(cell.evidence) : undefined);
}
