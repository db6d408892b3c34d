import { ResultStore } from '../store/result-store.js';
import { RunError } from '../support/errors.js';
import { CachedRunner } from './cached-runner.js';
import type { RunCells, Runner } from './runner.js';

/** Runs the variants of a row that why and lockdown try. With a results folder, each is stored there and run only once. */
export function trialRunner(runner: Runner, results: string | undefined): RunCells {
  if (results === undefined) return (requests) => runner.run(requests);
  const store = ResultStore.of(results, runner.matrix, runner.mode, runner.say, 'trials');
  const cached = new CachedRunner(runner, store);
  return async (requests) => {
    const cells = await cached.fill(requests);
    if (cached.problems.size > 0) throw new RunError([...cached.problems].join(' '));
    return cells;
  };
}
