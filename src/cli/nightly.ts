import { Follower } from '../investigate/nightly/follow.js';
import { type Night, stoppedNight } from '../investigate/nightly/night.js';
import { findMatrices } from '../matrix/find.js';
import { schema } from '../report/json.js';
import { renderMarkdown } from '../report/markdown.js';
import { nightlyBlocks } from '../report/nightly.js';
import { Runner } from '../run/runner.js';
import { withLocks } from '../store/lock.js';
import { UsageError } from '../support/errors.js';
import { type Action, exit } from './execute.js';
import type { Options } from './options.js';
import { addStepSummary, prepareOut, printMarkdown, printText, tell, toJson, wasPrinted, writeOut } from './output.js';
import { runnerOptions } from './runner-options.js';

interface Followed {
  follower: Follower;
  night: Night;
}

const nightly: Action = async (names, options, signal) => {
  const matrices = findMatrices(names);
  const settings = runnerOptions(options, signal);
  prepareOut(options.out);
  const followers = matrices.map((matrix) => new Follower(new Runner(matrix, settings), options.results));
  return withLocks(
    followers.map(({ store }) => store),
    { signal, say: tell },
    async () => {
      const followed: Followed[] = [];
      for (const follower of followers) {
        const night = await toEnd(follower, options.upTo ?? 'latest').catch((error: unknown) => {
          // Exit 2 says that nothing ran, and the matrices before this one have findings to tell.
          if (!(error instanceof UsageError) || followed.length === 0) throw error;
          return stoppedNight(error.message);
        });
        followed.push({ follower, night });
      }
      await deliver(followed, options);
      return Math.max(...followed.map(({ night }) => exitFor(night)));
    },
  );
};

async function toEnd(follower: Follower, upTo: string): Promise<Night> {
  const steps = follower.follow(upTo);
  try {
    for (;;) {
      const step = await steps.next();
      if (step.done) return step.value;
    }
  } finally {
    await follower.runner.close();
  }
}

async function deliver(followed: Followed[], options: Options): Promise<void> {
  const mode = options.live ? 'live' : 'scripted';
  // The first heading becomes an issue's title, so the matrices with news go first.
  const blocks = followed
    .toSorted((a, b) => exitFor(b.night) - exitFor(a.night))
    .flatMap(({ follower, night }) => nightlyBlocks(follower.runner.matrix, mode, night));
  const documents = followed.map(({ follower: { runner }, night }) => ({
    schema,
    name: runner.matrix.name,
    harness: runner.matrix.harness.name,
    mode,
    ...night,
  }));
  const summary = renderMarkdown(blocks);
  if (options.json) printText(toJson(documents.length > 1 ? documents : documents[0]));
  else printMarkdown(summary);
  addStepSummary(() => blocks);
  if (options.out !== undefined) await writeOut(options.out, summary);
  if (await wasPrinted()) for (const { follower } of followed) await follower.acknowledge();
  else tell('probe: The summary did not reach its reader, so the next run repeats its news.');

  for (const { stopped, notes } of documents)
    for (const text of [...notes, ...(stopped ? [stopped] : [])]) tell(`probe: ${text}`);
}

function exitFor({ stopped, broken, skipped, unchecked, changes, failing }: Night): number {
  if (stopped || broken.length + skipped.length + unchecked.length > 0) return exit.error;
  return changes.length + failing.length > 0 ? exit.found : exit.ok;
}

export default nightly;
