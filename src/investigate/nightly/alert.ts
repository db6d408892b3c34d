import { type Rank, ranks } from '../../derive/compare.js';
import type { Night } from './night.js';

/** The lowest rank of change that alerts. */
type Alert = Exclude<Rank, 'bookkeeping'> | 'any';

/** Whether something kept a release or a row from being checked. */
export const wasObstructed = ({ stopped, broken, skipped, unchecked }: Night): boolean =>
  stopped !== null || broken.length + skipped.length + unchecked.length > 0;

/** A row that newly fails counts as a changed verdict. */
export const alerts = ({ changes, failing }: Night, alert: Alert): boolean =>
  failing.length > 0 || changes.some(({ rank }) => alert === 'any' || ranks.indexOf(rank) <= ranks.indexOf(alert));

/** How urgent a night is, with 0 as the most urgent. Returns `undefined` if it has no news. */
export function urgencyOf(night: Night): number | undefined {
  const { changes, unstable, mended, warnings, notes } = night;
  const order = [
    alerts(night, 'verdict'),
    wasObstructed(night),
    alerts(night, 'given'),
    changes.length > 0,
    unstable.length + mended.length + warnings.length + notes.length > 0,
  ].indexOf(true);
  return order === -1 ? undefined : order;
}
