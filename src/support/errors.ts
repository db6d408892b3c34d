/** Bad matrix or usage: nothing ran. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** The machine, the registry or a harness kept the work from being done. */
export class RunError extends Error {
  override readonly name = 'RunError';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** The result of a file operation, or `undefined` when the path isn't there. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}
