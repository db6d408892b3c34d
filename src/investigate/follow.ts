import semver from 'semver';
import { fromNpm } from '../core/target.js';
import { CachedRunner } from '../run/cached-runner.js';
import { cellsOf } from '../run/cell.js';
import type { Runner } from '../run/runner.js';
import { type NightlyState, StateFile } from '../store/nightly-state.js';
import { ResultStore } from '../store/result-store.js';
import { RunError } from '../support/errors.js';
import { checkReleases, type Night, noFindings, stoppedNight } from './nightly.js';

export interface Followed {
  night: Night;
  /** To be called once the summary has reached the user. Until then, the next run repeats its findings. */
  acknowledge(): Promise<void>;
}

/** One nightly run of a matrix: `checkReleases`, joined to the registry, the runner and the stored state. */
export async function followReleases(runner: Runner, results: string, upTo: string): Promise<Followed> {
  const { matrix, mode } = runner;
  const store = new ResultStore(results, { name: matrix.name, mode, kind: 'nightly' }, runner.say);
  const cached = new CachedRunner(runner, store);
  let saved: NightlyState | undefined;
  let file: StateFile | undefined;
  const save = async (state: NightlyState) => {
    await file?.write(state);
    saved = structuredClone(state);
  };
  const acknowledge = async () => {
    const hasUnreported = Object.values(saved?.unreported ?? {}).some(({ length }) => length > 0);
    if (saved && hasUnreported) await save({ ...saved, unreported: noFindings() });
  };
  try {
    file = new StateFile(store, matrix);
    saved = file.state;
    const published = await runner.versions.releases();
    // Schema 1 could move a state's rows to another harness and leave its position at a version of the first.
    if (saved && published.includes(saved.baseline) && isBeyond(saved.position, published))
      await save({ ...saved, position: saved.baseline });
    const newest = await runner.versions.resolveRelease(upTo, '--up-to');
    const night = await checkReleases({
      matrix,
      mode,
      state: saved,
      releases: [...published.filter((version) => semver.lt(version, newest)), newest],
      save,
      recall: (row, version) => cached.find({ row, target: fromNpm(matrix.harness, version) }),
      async run(rows, version, next) {
        const requests = cellsOf(rows, [fromNpm(matrix.harness, version)]);
        cached.prepare(requests);
        const cells = await runner.run(requests, {
          keep: cached.keep,
          next: next === undefined ? undefined : fromNpm(matrix.harness, next),
        });
        if (cached.problems.size > 0) throw new RunError([...cached.problems].join(' '));
        store.pruneEvidence();
        return cells;
      },
    });
    return { night, acknowledge };
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    return { night: stoppedNight(error.message, saved), acknowledge };
  }
}

const isBeyond = (version: string, releases: string[]): boolean =>
  releases.every((release) => semver.lt(release, version));
