export type SkipCause =
  | 'outside'
  | 'exists'
  | 'changed'
  | 'unwritable'
  | 'inapplicable'
  | 'conflict'
  | 'widens'
  | 'consent'
  | 'not-cleared'
  | 'worse';

/** Why a fix is not made. Its message is a sentence for the user. */
export class FixRefusal extends Error {
  override readonly name = 'FixRefusal';

  constructor(
    readonly why: SkipCause,
    message: string,
  ) {
    super(message);
  }
}

/** Runs an operation, and returns its refusal instead of throwing it. */
export function orRefusal<T>(operation: () => T): T | FixRefusal {
  try {
    return operation();
  } catch (error) {
    if (error instanceof FixRefusal) return error;
    throw error;
  }
}
