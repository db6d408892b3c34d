import semver from 'semver';
import { fromNpm } from '../install/versions.js';
import { CachedRunner } from '../run/cached-runner.js';
import { cellsOf } from '../run/run-matrix.js';
import type { Runner } from '../run/runner.js';
import { type NightlyState, readState, writeState } from '../store/nightly-state.js';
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
  const store = new ResultStore(results, { name: matrix.name, mode, nightly: true }, runner.say);
  const cached = new CachedRunner(runner, store);
  let saved: NightlyState | undefined;
  const save = async (state: NightlyState) => {
    await writeState(store, matrix.file, state);
    saved = structuredClone(state);
  };
  const acknowledge = async () => {
    const isUntold = Object.values(saved?.untold ?? {}).some(({ length }) => length > 0);
    if (saved && isUntold) await save({ ...saved, untold: noFindings() });
  };
  try {
    saved = readState(store, matrix.file);
    const published = await runner.versions.releases();
    const newest = await runner.versions.resolveRelease(upTo, '--up-to');
    const night = await checkReleases({
      matrix,
      mode,
      state: saved,
      releases: [...published.filter((version) => semver.lt(version, newest)), newest],
      save,
      async run(rows, version, next) {
        const requests = cellsOf(rows, [fromNpm(version)]);
        cached.prepare(requests);
        const cells = await runner.run(requests, {
          keep: cached.keep,
          next: next === undefined ? undefined : fromNpm(next),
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
