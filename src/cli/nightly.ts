import { type Followed, followReleases } from '../investigate/follow.js';
import { type Night, stoppedNight } from '../investigate/nightly.js';
import { findMatrices } from '../matrix/find.js';
import type { Matrix } from '../matrix/matrix.js';
import { schema } from '../report/json.js';
import { renderMarkdown } from '../report/markdown.js';
import { nightlyBlocks } from '../report/nightly.js';
import { type Runner, withRunner } from '../run/runner.js';
import { UsageError } from '../support/errors.js';
import { type Action, exit } from './execute.js';
import { addStepSummary, printMarkdown, printText, tell, toJson, wasPrinted, writeOut } from './output.js';
import { runnerOptions } from './runner-options.js';

const nightly: Action = async (names, options, signal) => {
  const matrices = findMatrices(names);
  const settings = runnerOptions(options, signal);
  const mode = options.live ? 'live' : 'scripted';
  const followed: (Followed & { matrix: Matrix })[] = [];
  for (const matrix of matrices) {
    const follow = (runner: Runner) => followReleases(runner, options.results, options.upTo ?? 'latest');
    const outcome = await withRunner(matrix, settings, follow).catch((error: unknown) => {
      // Exit 2 says that nothing ran, and the matrices before this one have findings to tell.
      if (!(error instanceof UsageError) || followed.length === 0) throw error;
      return { night: stoppedNight(error.message), acknowledge: async () => {} };
    });
    followed.push({ matrix, ...outcome });
  }

  // The first heading becomes an issue's title, so the matrices with news go first.
  const blocks = followed
    .toSorted((a, b) => exitFor(b.night) - exitFor(a.night))
    .flatMap(({ matrix, night }) => nightlyBlocks(matrix, mode, night));
  const documents = followed.map(({ matrix, night }) => ({
    schema,
    name: matrix.name,
    harness: matrix.harness.name,
    mode,
    ...night,
  }));
  const summary = renderMarkdown(blocks);
  if (options.json) printText(toJson(documents.length > 1 ? documents : documents[0]));
  else printMarkdown(summary);
  addStepSummary(() => blocks);
  if (options.out !== undefined) await writeOut(options.out, summary);
  if (await wasPrinted()) for (const { acknowledge } of followed) await acknowledge();

  for (const { stopped } of documents) if (stopped) tell(`probe: ${stopped}`);
  return Math.max(...followed.map(({ night }) => exitFor(night)));
};

function exitFor({ stopped, broken, skipped, changes }: Night): number {
  if (stopped || broken.length + skipped.length > 0) return exit.error;
  return changes.length > 0 ? exit.found : exit.ok;
}

export default nightly;
