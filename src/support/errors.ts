/** The matrix or the command line is invalid, so nothing ran. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** The work failed because of the machine, the registry or a harness. */
export class RunError extends Error {
  override readonly name = 'RunError';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** Runs a file operation. Returns `undefined` if the path doesn't exist. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Like `Promise.all`, but it throws only once all the work has ended, so that none is left running. */
export async function awaitAll<T>(work: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** Gives `undefined` for any failure, such as a text that doesn't parse or a loop of links in a stranger's folder. */
export function attempt<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
