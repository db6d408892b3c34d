import type { Cell } from '../core/cell.js';
import type { Selector } from '../core/fact.js';
import type { Row } from '../core/row.js';
import { type Change, changedFacts, compareCells, verdict } from '../derive/compare.js';
import type { Findings } from '../store/nightly-state.js';
import { groupBy } from '../support/json.js';
import { type Confirmation, type ConfirmJob, confirmPairs, type Pair } from './confirm.js';

/** A pair that differs again after its cells were replaced gets one more try. */
const mostTries = 2;

/** What is known of the differences between one row's neighbouring samples. */
export class Boundaries {
  private readonly confirmations = new Map<string, Confirmation[]>();
  private readonly fresh = new Set<Cell>();
  /** Where two runs of this search disagreed on one release. */
  private readonly wavered: { fact: string; version: string }[] = [];

  constructor(
    private readonly row: Row,
    private readonly selected: Selector,
  ) {}

  /** The differences in the followed facts, confirmed or not. */
  between(before: Cell, after: Cell): Change[] {
    return compareCells(before, after, this.selected).filter(({ fact }) => this.isFollowed(fact));
  }

  /** The pair that these cells make, if a difference of theirs has still to be confirmed. */
  doubt(before: Cell, after: Cell): Pair | undefined {
    const tries = this.triesOf(before, after);
    const confirmed = tries.at(-1)?.changes.map(({ fact }) => fact) ?? [];
    const isOpen = this.between(before, after).some(({ fact }) => !confirmed.includes(fact));
    return isOpen && tries.length < mostTries ? { row: this.row, before, after, selected: this.selected } : undefined;
  }

  /** Notes that a cell ran in this search, and was not stored before it. */
  addFresh(cell: Cell): void {
    this.fresh.add(cell);
  }

  add(first: Pair, latest: Confirmation): void {
    this.confirmations.set(keyOf(first.before, first.after), [...this.triesOf(first.before, first.after), latest]);
    for (const side of ['before', 'after'] as const) {
      const [one, other] = [first[side], latest[side]];
      const facts = changedFacts(one, other, this.selected).map(({ fact }) => fact);
      if (one.status !== other.status) facts.push(verdict);
      if (this.fresh.has(one)) this.wavered.push(...facts.map((fact) => ({ fact, version: one.version })));
      this.fresh.add(other);
    }
  }

  /** The confirmed changes of a pair, or its differences if nothing was run. */
  changes(before: Cell, after: Cell): Change[] {
    const confirmed = this.triesOf(before, after).at(-1)?.changes;
    return confirmed?.filter(({ fact }) => this.isFollowed(fact)) ?? this.between(before, after);
  }

  unstable(): Findings['unstable'] {
    const doubted = [...this.confirmations.values()].flatMap((tries) => {
      const confirmed = tries.at(-1)?.changes.map(({ fact }) => fact) ?? [];
      return tries.flatMap(({ unstable }) => unstable).filter(({ fact }) => !confirmed.includes(fact));
    });
    const flaky = this.wavered.filter(({ fact }) => !this.isFollowed(fact));
    const all = [...doubted, ...flaky.map((item) => ({ row: this.row.id, ...item }))];
    const groups = groupBy(all, ({ fact, version }) => `${version} ${fact}`);
    return [...groups.values()].map(([first]) => first).filter(({ fact }) => this.selected(fact));
  }

  /** A fact that wavers on two releases is flaky, and is no longer followed: among many pairs, chance would confirm one. */
  private isFollowed(fact: string): boolean {
    const releases = new Set(this.wavered.filter((item) => item.fact === fact).map(({ version }) => version));
    return this.selected(fact) && releases.size < 2;
  }

  private triesOf(before: Cell, after: Cell): Confirmation[] {
    return this.confirmations.get(keyOf(before, after)) ?? [];
  }
}

/** Runs the pair of each doubt again, and adds the outcome to its row's boundaries. */
export async function confirmDoubts<Track extends { boundaries: Boundaries }>(
  doubts: { track: Track; pair: Pair }[],
  job: ConfirmJob,
): Promise<{ track: Track; latest: Confirmation }[]> {
  const pairs = doubts.map(({ pair }) => pair);
  const confirmations = await confirmPairs(pairs, job);
  return doubts.map(({ track, pair }, index) => {
    const latest = confirmations[index] as Confirmation;
    track.boundaries.add(pair, latest);
    return { track, latest };
  });
}

const keyOf = (before: Cell, after: Cell): string => `${before.version} ${after.version}`;
