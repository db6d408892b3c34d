import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { codeOf, messageOf, RunError } from '../support/errors.js';
import { firstOfEach } from '../support/json.js';
import type { ResultStore } from './result-store.js';

/** A lock is taken over this long after its holder is killed. The holder renews it five times in that period. */
const staleMs = 15_000;

/** Works while holding the lock of each store, after waiting for any other run that holds one. */
export async function withLocks<T>(
  stores: ResultStore[],
  { signal, say }: { signal: AbortSignal; say(message: string): void },
  work: () => Promise<T>,
): Promise<T> {
  const releases: (() => Promise<void>)[] = [];
  try {
    // Every run takes its locks in the same order, so that two can't wait for each other.
    const inOrder = firstOfEach(stores, ({ folder }) => folder).sort((a, b) => (a.folder < b.folder ? -1 : 1));
    for (const store of inOrder) releases.push(await acquire(store, signal, say));
    return await work();
  } finally {
    await Promise.allSettled(releases.map((release) => release()));
  }
}

async function acquire(store: ResultStore, signal: AbortSignal, say: (message: string) => void) {
  const onCompromised = () => say(`The lock on ${store.folder} was lost, so another run may report the same news.`);
  store.prepare([]);
  for (let tries = 0; ; tries++) {
    try {
      const options = { lockfilePath: store.place('.lock'), stale: staleMs, update: staleMs / 5, onCompromised };
      return await lockfile.lock(store.folder, options);
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') throw new RunError(`${store.folder} can't be locked: ${messageOf(error)}.`);
    }
    if (tries === 0) say(`Waiting for another nightly run of ${store.key.name} to finish…`);
    await sleep(250, undefined, { signal });
  }
}
