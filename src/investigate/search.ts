export const untestable = Symbol('untestable');

/** One thing to follow across the releases, such as a row. */
export interface Series<T> {
  /** What is known so far, by the index of the release. */
  samples: ReadonlyMap<number, T | typeof untestable>;
  differs(before: T, after: T): boolean;
}

/** A release to try, and the series that need it. */
interface Visit<S> {
  index: number;
  series: S[];
}

/** The releases between two samples. `split` is set if they hide a boundary. Otherwise the gap is only wider than the stride. */
interface ReleaseGap {
  after: number;
  before: number;
  split: boolean;
}

const between = (after: number, before: number): number[] =>
  Array.from({ length: Math.max(0, before - after - 1) }, (_, offset) => after + 1 + offset);

export const pairsOf = <T>(items: T[]): [T, T][] => items.slice(1).map((item, index) => [items[index] as T, item]);

/** The samples that have a value, oldest first. */
export const measuredIn = <T>({ samples }: Series<T>): [index: number, value: T][] =>
  [...samples].filter((sample): sample is [number, T] => sample[1] !== untestable).sort(([a], [b]) => a - b);

/**
 * The releases to try next, oldest first, or none once the search is over. Each is needed whatever the others give, and
 * none is asked for in two rounds. At the end, samples that differ have only untestable releases between them, and
 * every run of `stride` testable releases holds a sample.
 */
export function nextRound<T, S extends Series<T>>(length: number, all: (S & Series<T>)[], stride: number): Visit<S>[] {
  const plan = new Set<number>();
  const needs = all.map((series) => {
    const { samples } = series;
    const gaps = openGaps(length, series, stride);
    for (const end of [0, length - 1]) if (!samples.has(end)) plan.add(end);
    for (const gap of gaps) planGap(gap, samples, stride, plan);
    // Beyond its outermost values a series joins every visit, since a later value there could call for that release.
    const measured = measuredIn(series).map(([index]) => index);
    const isOpen = (index: number) =>
      index < (measured[0] ?? length) ||
      index > (measured.at(-1) ?? -1) ||
      gaps.some(({ after, before }) => after < index && index < before);
    return (index: number) => !samples.has(index) && isOpen(index);
  });
  return [...plan]
    .sort((a, b) => a - b)
    .map((index) => ({ index, series: all.filter((_series, place) => needs[place]?.(index)) }));
}

function openGaps<T>(length: number, series: Series<T>, stride: number): ReleaseGap[] {
  const measured = measuredIn(series);
  const [first, last] = [measured[0]?.[0] ?? length, measured.at(-1)?.[0] ?? -1];
  const inner = pairsOf(measured).map(([[after, a], [before, b]]) => ({ after, before, split: series.differs(a, b) }));

  // Untestable releases at an end can be hundreds, so they are sampled too, and split where testable ones begin.
  const { samples } = series;
  const isShortAndBlank = measured.length === 0 && length <= 2 * stride;
  const marks = [...new Set([0, length - 1, ...samples.keys()])].sort((a, b) => a - b);
  const outer = pairsOf(marks)
    .filter(([after, before]) => before <= first || after >= last)
    .map(([after, before]) => ({
      after,
      before,
      split: samples.has(after) && samples.has(before) && (before === first || after === last || isShortAndBlank),
    }));
  return [...inner, ...outer].filter(({ after, before, split }) => split || before - after > stride);
}

/** Adds a sample at each stride of a wide gap, or at the middle of a narrow one, unless the plan has one that will do. */
function planGap(
  { after, before }: ReleaseGap,
  samples: ReadonlyMap<number, unknown>,
  stride: number,
  plan: Set<number>,
) {
  const open = between(after, before).filter((index) => !samples.has(index));
  if (before - after <= stride) {
    const middle = open[Math.floor(open.length / 2)];
    if (middle !== undefined && !open.some((index) => plan.has(index))) plan.add(middle);
    return;
  }
  for (let at = after; before - at > stride; ) {
    const ahead = open.filter((index) => index > at);
    const near = ahead.filter((index) => index <= at + stride);
    const next = near.findLast((index) => plan.has(index)) ?? near.at(-1) ?? ahead[0];
    if (next === undefined) return;
    plan.add(next);
    at = next;
  }
}

/** How a version compares with the oldest of the range. */
export type Likeness = 'same' | 'changed' | 'untestable';

interface Boundary {
  /** The index of a version that is the same, and of the next testable one, which has changed. */
  last: number;
  first: number;
}

/** Searches `length` versions, of which the first is known to be the same and the last to have changed. */
export async function findBoundary(length: number, ask: (index: number) => Promise<Likeness>): Promise<Boundary> {
  const boundary = { last: 0, first: length - 1 };
  const samples = new Map<number, Likeness | typeof untestable>().set(0, 'same').set(length - 1, 'changed');
  const series: Series<Likeness> = { samples, differs: (a, b) => a !== b };
  const next = () => nextRound(length, [series], Number.POSITIVE_INFINITY)[0]?.index;
  for (let index = next(); index !== undefined; index = next()) {
    const answer = await ask(index);
    samples.set(index, answer === 'untestable' ? untestable : answer);
    if (answer !== 'untestable') boundary[answer === 'same' ? 'last' : 'first'] = index;
  }
  return boundary;
}
