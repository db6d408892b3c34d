import { alerts, wasObstructed } from '../../investigate/nightly/alert.js';
import { Follower } from '../../investigate/nightly/follow.js';
import { followInTurn } from '../../investigate/nightly/in-turn.js';
import type { MatrixNight } from '../../investigate/nightly/night.js';
import { limitsFor } from '../../investigate/nightly/up-to.js';
import { findMatrices } from '../../matrix/find.js';
import { isSkippedByFor } from '../../matrix/rows/select-harness.js';
import { summaryBlocks } from '../../report/changes/nightly-summary.js';
import { renderMarkdown } from '../../report/render/markdown.js';
import { schema } from '../../report/results/json.js';
import { withPool } from '../../run/pool.js';
import { Runner } from '../../run/runner.js';
import { withLocks } from '../../store/lock.js';
import { unique } from '../../support/json.js';
import { type Action, exit } from '../execute.js';
import type { Options } from '../options.js';
import {
  addStepSummary,
  formatJson,
  oneOrAll,
  prepareOut,
  printMarkdown,
  printText,
  tell,
  wasPrinted,
  writeOut,
} from '../output.js';
import { checkLiveOn, runnerOptions } from '../runner-options.js';

const action: Action = async (names, options, signal) => {
  const sets = findMatrices(names);
  const matrices = sets.flat();
  checkLiveOn(matrices, options);
  // A harness that `for` leaves out is meant to be idle, as long as another one runs.
  const idle = sets.flatMap((set) =>
    set.filter(({ rows }) => isSkippedByFor(rows) && !set.every((one) => isSkippedByFor(one.rows))),
  );
  const settings = runnerOptions(options, signal);
  prepareOut(options.out);
  return withPool(settings, async (pool) => {
    const followers = matrices.map((matrix) => new Follower(new Runner(matrix, pool, options.repeat), options.results));
    const limits = await limitsFor(unique(matrices.map(({ harness }) => harness)), options.upTo ?? 'latest', pool);
    const stores = followers.map(({ store }) => store);
    return withLocks(stores, pool, async () => {
      const followed = await followInTurn(followers, pool, limits);
      await printSummary(followed, options);
      if (await wasPrinted()) for (const follower of followers) await follower.acknowledge();
      else tell('probe: The summary did not reach its reader, so the next run repeats its news.');

      const nights = followed.map(({ matrix, night }) => (idle.includes(matrix) ? { ...night, unchecked: [] } : night));
      for (const text of unique(nights.flatMap(({ notes, stopped }) => [...notes, ...(stopped ? [stopped] : [])])))
        tell(`probe: ${text}`);
      if (nights.some(wasObstructed)) return exit.error;
      return nights.some((night) => alerts(night, options.alert ?? 'any')) ? exit.found : exit.ok;
    });
  });
};

async function printSummary(nights: MatrixNight[], options: Options): Promise<void> {
  const mode = options.live ? 'live' : 'scripted';
  const blocks = summaryBlocks(nights, mode);
  const documents = nights.map(({ matrix, night }) => ({
    schema,
    name: matrix.name,
    harness: matrix.harness.name,
    mode,
    ...night,
  }));
  const summary = renderMarkdown(blocks);
  if (options.json) printText(formatJson(oneOrAll(documents)));
  else printMarkdown(summary);
  addStepSummary(() => blocks);
  if (options.out !== undefined) await writeOut(options.out, summary);
}

export default action;
