/** A program to run cells on. */
export interface Target {
  harness: string;
  version: string;
  /** `npm`, or the path of an executable. */
  source: string;
  /** A digest of an executable's size and time, so that a rebuilt one is not taken for the old. */
  build?: string;
  /** Set if the program is already known not to run. */
  problem?: Error;
}

export const fromNpm = ({ name }: { name: string }, version: string): Target => ({
  harness: name,
  version,
  source: 'npm',
});
