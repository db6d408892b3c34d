import type { Finding } from '../../core/inspection.js';
import type { Places } from '../../harness/inspector.js';
import type { Checkout } from '../checkout/checkout.js';

/** A finding for each link that leads nowhere, at a place that this harness reads. */
export const deadLinkFindings = ({ deadLinks = [] }: Checkout, { readAtStart }: Places): Finding[] =>
  deadLinks
    .filter(({ place }) => readAtStart.test(place))
    .map(({ file, target }) => ({
      code: 'path-missing',
      file,
      line: 1,
      subject: target,
      cause: 'dead link',
      message: 'The link leads nowhere, so a session gets nothing from it.',
      evidence: `It leads to ${target}, which is not there and which git doesn't ignore.`,
      fix: 'Commit what it leads to, correct it, or remove it.',
    }));
