import { inspectionSarif } from '#src/report/inspection/sarif.js';
import { finding } from '../../../helpers/inspect/inspection-results.js';

// A finding that the ignore list accepts, and an entry of that list that matches nothing.

export const edits = [{ kind: 'make-executable', file: 'a.md' }];
export const at = { file: '.probe.yaml', line: 4 };
export const accepted = finding({ subject: 'draft', edits, reason: 'It is a draft.', ignoredBy: at });

export const entryUses = [{ entry: { code: 'misplaced', file: 'x/*', at: { ...at, line: 7 } }, use: 'unmatched' }];
export const sarifOf = (target) => inspectionSarif([target], { folder: '', pathOf: (file) => file, version: '0.1.0' });
