import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { rootVariable } from '../../../core/row.js';
import { statOf } from '../../../support/files.js';
import { unique } from '../../../support/json.js';
import { matchingName, partsOf } from '../../../support/path-pattern.js';
import { type Start, type Subject, spell } from '../../subject.js';

/** The folders of the user's machine for which a cell's workspace and home stand. */
export interface RealFolders extends Start {
  /** The inspected folder. */
  origin: string;
  top: string;
  /** The paths of the home. The first is the one that `~` means. */
  homes: [string, ...string[]];
}

export function realFoldersOf(subject: Subject): RealFolders {
  const { start, origin } = subject;
  const own = os.homedir();
  const real = statOf(own) ? fs.realpathSync.native(own) : own;
  const homes = unique([subject.locate('~/.') ?? real, real, own]) as RealFolders['homes'];
  return { start, origin, top: path.resolve(origin, spell(subject, '')), homes };
}

/** A path or glob as it is written in `folder`, made absolute. */
export const absolutePathOf = ({ origin, homes }: RealFolders, written: string, folder = origin): string =>
  path.resolve(
    folder,
    written.replace(/^~(?=\/|$)/, () => homes[0]),
  );

interface CellPlaces {
  /** The path from the cell's root, if the real one lies in the repository or a home. */
  inside?: string;
  /** The parts of the workspace and the home that the path covers from above, as `/**` does. */
  below: string[];
}

/** Where an absolute path or glob of the user's machine lies in a cell. */
export function placesInCell({ top, homes }: RealFolders, absolute: string): CellPlaces {
  const parts = partsOf(absolute);
  const bases = [[top, 'workspace'] as const, ...homes.map((home) => [home, 'home'] as const)];
  const below: string[] = [];
  for (const [base, name] of bases.sort(([a], [b]) => b.length - a.length)) {
    const folders = partsOf(base);
    const end = folders.findIndex((folder, index) => {
      const part = parts[index];
      return part === undefined || part === '**' || !matchingName(part)(folder);
    });
    if (end === -1) return { inside: [name, ...parts.slice(folders.length)].join('/'), below: unique(below) };
    if (end === parts.length || parts[end] === '**') below.push([name, ...parts.slice(end)].join('/'));
  }
  return { below: unique(below) };
}

/** Whether a path means the same in a cell as it is written. */
export function staysInCell(where: RealFolders, written: string): boolean {
  if (/^\s|^\/|\.\.|^~[^/]/.test(written) || written.includes(rootVariable)) return false;
  if (!written.startsWith('~')) return true;
  const { inside, below } = placesInCell(where, absolutePathOf(where, written));
  return below.length === 0 && /^home(\/|$)/.test(inside ?? '');
}

/**
 * Translates an absolute path of the user's machine to paths in a cell. A path outside the repository and the home is
 * put under `outside/` in the cell, so that no sandbox opens or creates the real file.
 */
export function movedToCell(where: RealFolders, absolute: string): string[] {
  const { inside, below } = placesInCell(where, absolute);
  const places = [inside ?? [], below].flat();
  return (places.length > 0 ? places : [`outside${absolute}`]).map((place) => `${rootVariable}/${place}`);
}

/** A setting's path for a cell. One that means the same there stays as it is written in `folder`. */
export const movePath = (where: RealFolders, written: string, folder?: string): string[] =>
  staysInCell(where, written) ? [written] : movedToCell(where, absolutePathOf(where, written.trim(), folder));

export const standsForOutside = (moved: string): boolean => moved.startsWith(`${rootVariable}/outside/`);
