import type { Finding } from '../../core/inspection.js';
import type { Places } from '../../harness/inspector.js';
import type { Checkout } from '../checkout/checkout.js';
import { isConfigurationPlace } from '../checkout/dead-links.js';

/** A finding for each link that leads nowhere, at a place that this harness reads. */
export const deadLinkFindings = ({ deadLinks = [] }: Checkout, { configuration }: Places): Finding[] =>
  deadLinks
    // A harness that reads AGENTS.md doesn't read one in another harness's folder, so the match must open the path.
    .filter(({ place }) => isConfigurationPlace((file) => file.search(configuration) === 0, place))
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
