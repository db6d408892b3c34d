import semver from 'semver';
import type { Row } from '../../core/row.js';
import { fromNpm } from '../../core/target.js';
import { quotesDamagedDownload } from '../../install/npm.js';
import { CachedRunner } from '../../run/cached-runner.js';
import { cellsOf } from '../../run/cell.js';
import type { Runner } from '../../run/runner.js';
import { type NightlyState, StateFile } from '../../store/nightly-state.js';
import { ResultStore } from '../../store/result-store.js';
import { repairPosition } from '../../store/schema-1/nightly-state.js';
import { RunError } from '../../support/errors.js';
import { checkReleases } from './check.js';
import { type Night, type NightlyJob, noFindings, stoppedNight } from './night.js';

/** One nightly run of a matrix: `checkReleases`, joined to the registry, the runner and the stored state. */
export class Follower {
  readonly store: ResultStore;
  /** The releases up to the newest that is to be checked, once `follow` has begun. */
  releases: string[] = [];
  private file?: StateFile;
  private saved?: NightlyState;

  constructor(
    readonly runner: Runner,
    results: string,
  ) {
    this.store = ResultStore.of(results, runner.matrix, runner.mode, runner.say, 'nightly');
  }

  /** Yields each release before it runs anything on it. The caller holds the store's lock. */
  async *follow(upTo: string): AsyncGenerator<string, Night> {
    const { matrix, versions } = this.runner;
    try {
      this.file = new StateFile(this.store, matrix);
      this.saved = this.file.state;
      const published = await versions.releases();
      const newest = await versions.resolveRelease(upTo, '--up-to');
      const repaired = repairPosition(this.saved, published);
      if (repaired) await this.save(repaired);
      await this.takeBackSkips(published);
      const position = this.saved?.position ?? newest;
      this.releases = [...published.filter((version) => semver.lt(version, newest)), newest];
      const night = yield* checkReleases(this.jobFor(this.releases));
      if (semver.validRange(upTo) || semver.gte(newest, position)) return night;
      const note = `The registry's ${upTo} is ${matrix.harness.title} ${newest}, behind ${position}, which is already checked. The registry may be a stale mirror, or the release was withdrawn.`;
      return { ...night, notes: [note] };
    } catch (error) {
      if (!(error instanceof RunError)) throw error;
      return stoppedNight(error.message, this.saved);
    }
  }

  /** Clears the findings once the summary has reached the user. Until then, the next run repeats them. */
  async acknowledge(): Promise<void> {
    if (this.saved) await this.save({ ...this.saved, unreported: noFindings() });
  }

  private jobFor(releases: string[]): NightlyJob {
    const { runner, store } = this;
    const { matrix, mode } = runner;
    const cached = new CachedRunner(runner, store);
    const target = (version: string) => fromNpm(matrix.harness, version);
    const on = (rows: Row[], version: string) => cellsOf(rows, [target(version)]);
    return {
      matrix,
      mode,
      releases,
      state: this.saved,
      save: (state) => this.save(state),
      recall: (row, version) => cached.find({ row, target: target(version) }),
      rerun: (rows, version) => runner.run(on(rows, version)),
      async run(rows, version, next) {
        const cells = await cached.run(on(rows, version), next ? target(next) : undefined);
        if (cached.problems.size > 0) throw new RunError([...cached.problems].join(' '));
        store.pruneEvidence();
        return cells;
      },
    };
  }

  private async save(state: NightlyState): Promise<void> {
    await this.file?.write(state);
    this.saved = structuredClone(state);
  }

  /** An earlier probe gave up on a release whose download a proxy had damaged. Such a release is checked again, unless a later release ran. */
  private async takeBackSkips(published: string[]): Promise<void> {
    const { saved, store, runner } = this;
    if (!saved) return;
    const wasDamaged = (version: string) =>
      runner.matrix.rows.some(({ id }) => {
        const cell = store.readIfSound(version, id);
        return cell?.fault === 'install' && quotesDamagedDownload(cell.error ?? '');
      });
    const skipped = published.filter(
      (version) => semver.gt(version, saved.baseline) && semver.lte(version, saved.position),
    );
    const index = skipped.findIndex(wasDamaged);
    if (index !== -1) await this.save({ ...saved, position: skipped[index - 1] ?? saved.baseline });
  }
}
