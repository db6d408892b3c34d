import semver from 'semver';
import { fromNpm } from '../install/versions.js';
import { type NightlyState, readState, writeState } from '../results/nightly-state.js';
import { Shelf } from '../results/shelf.js';
import type { Rig } from '../run/rig.js';
import { cellsOf } from '../run/run-matrix.js';
import { Keeper } from '../run/stored.js';
import { RunError } from '../support/errors.js';
import { checkReleases, type Night, noFindings, stoppedNight } from './nightly.js';

export interface Followed {
  night: Night;
  /** To be called once the summary has reached the user. Until then, the next run repeats its findings. */
  acknowledge(): Promise<void>;
}

/** One nightly run of a matrix: `checkReleases`, joined to the registry, the rig and the stored state. */
export async function followReleases(rig: Rig, results: string, upTo: string): Promise<Followed> {
  const { matrix, mode } = rig;
  const shelf = new Shelf(results, { name: matrix.name, mode, nightly: true }, rig.say);
  const keeper = new Keeper(rig, shelf);
  let saved: NightlyState | undefined;
  const save = async (state: NightlyState) => {
    await writeState(shelf, matrix.file, state);
    saved = structuredClone(state);
  };
  const acknowledge = async () => {
    const isUntold = Object.values(saved?.untold ?? {}).some(({ length }) => length > 0);
    if (saved && isUntold) await save({ ...saved, untold: noFindings() });
  };
  try {
    saved = readState(shelf, matrix.file);
    const published = await rig.versions.releases();
    const newest = await rig.versions.resolveRelease(upTo, '--up-to');
    const night = await checkReleases({
      matrix,
      mode,
      state: saved,
      releases: [...published.filter((version) => semver.lt(version, newest)), newest],
      save,
      async run(rows, version, next) {
        const requests = cellsOf(rows, [fromNpm(version)]);
        keeper.prepare(requests);
        const cells = await rig.run(requests, {
          keep: keeper.keep,
          next: next === undefined ? undefined : fromNpm(next),
        });
        if (keeper.problems.size > 0) throw new RunError([...keeper.problems].join(' '));
        shelf.pruneEvidence();
        return cells;
      },
    });
    return { night, acknowledge };
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    return { night: stoppedNight(error.message, saved), acknowledge };
  }
}
