/** How a version compares with the oldest of the range. */
export type Answer = 'same' | 'changed' | 'untestable';

export interface Boundary {
  /** The index of a version that is the same, and of the next testable one, which has changed. */
  last: number;
  first: number;
}

/** Searches `length` versions, of which the first is known to be the same and the last to have changed. */
export async function findBoundary(length: number, ask: (index: number) => Promise<Answer>): Promise<Boundary> {
  const boundary = { last: 0, first: length - 1 };
  const untestable = new Set<number>();
  for (let index = nextToTry(boundary, untestable); index !== undefined; index = nextToTry(boundary, untestable)) {
    const answer = await ask(index);
    if (answer === 'untestable') untestable.add(index);
    else boundary[answer === 'same' ? 'last' : 'first'] = index;
  }
  return boundary;
}

function nextToTry({ last, first }: Boundary, untestable: Set<number>): number | undefined {
  const open = Array.from({ length: first - last - 1 }, (_, offset) => last + 1 + offset).filter(
    (index) => !untestable.has(index),
  );
  return open[Math.floor(open.length / 2)];
}
