import type { Cell, Mode } from '../../core/cell.js';
import type { Row } from '../../core/row.js';
import type { Matrix } from '../../matrix/matrix.js';
import type { Findings, NightlyState } from '../../store/nightly-state.js';

/** After failing to install on this many runs, a release is reported and skipped. */
export const installAttempts = 3;

/** The outcome of one nightly run of a matrix. */
export interface Night extends Findings {
  /** The release on which a baseline was recorded, at first, after an edit or after an upgrade of probe. */
  baseline: string | null;
  /** Whether the baseline ran again only because probe has changed. */
  upgraded: boolean;
  /** The newest release that has been dealt with. */
  position: string | null;
  /** Why the run stopped before the newest release. The next run starts there. */
  stopped: string | null;
  /** `failing` and `skipped` hold every such row. `broken` holds only those that an earlier run reported. */
  standing: { failing: string[]; broken: string[]; skipped: string[] };
  /** Warnings about the run itself. */
  notes: string[];
}

export interface MatrixNight {
  matrix: Matrix;
  night: Night;
  /** The harness's releases, oldest first. */
  releases?: string[];
}

export interface NightlyJob {
  matrix: Matrix;
  mode: Mode;
  /** The releases to consider, oldest first. There is at least one. */
  releases: string[];
  state: NightlyState | undefined;
  /** Runs rows and stores their cells. `next` may be installed meanwhile. */
  run(rows: Row[], version: string, next?: string): Promise<Cell[]>;
  /** Runs rows a second time, to confirm what they showed. Nothing is stored. */
  rerun(rows: Row[], version: string): Promise<Cell[]>;
  /** The stored cell of a row, with the facts that its recording can add. */
  recall(row: Row, version: string): Cell | undefined;
  save(state: NightlyState): Promise<void>;
}

export const noFindings = (): Findings => ({
  checked: [],
  changes: [],
  failing: [],
  unstable: [],
  broken: [],
  mended: [],
  skipped: [],
  unchecked: [],
  warnings: [],
});

export function summarise(state: NightlyState | undefined, baseline: string | null, stopped: string | null): Night {
  const { unreported = noFindings(), rows = [], position = null } = state ?? {};
  const isNewlyBroken = (id: string) => unreported.broken.some(({ row }) => row === id);
  const standing = (status: string) =>
    rows
      .filter((entry) => (entry.isBroken ? 'error' : entry.status) === status)
      .filter(({ isBroken, cell }) => !isBroken || !isNewlyBroken(cell.row))
      .map(({ cell }) => cell.row);
  return {
    ...unreported,
    baseline,
    upgraded: false,
    position,
    stopped,
    standing: { failing: standing('failed'), broken: standing('error'), skipped: standing('skipped') },
    notes: [],
  };
}

/** A night on which nothing could be checked. */
export const stoppedNight = (reason: string, state?: NightlyState): Night => summarise(state, null, reason);
