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
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly why: SkipCause,
    message: string,
  ) {
    super(message);
  }
}

/** Gives what an operation returns, or its refusal. */
export function orRefusal<T>(operation: () => T): T | Refusal {
  try {
    return operation();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
