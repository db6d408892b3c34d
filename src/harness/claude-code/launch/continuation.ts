import { parseLines } from '../../../support/json.js';
import type { Continuation } from '../../harness.js';

/** The flags with which a row chooses for itself how to continue. */
const continuing = /^(--continue|--resume(=.*)?|-c|-r)$/s;

export const continuation: Continuation = {
  argumentsFor: (args) => (args.some((arg) => continuing.test(arg)) ? args : ['--continue', ...args]),
  // The hooks of a continued session can report under a temporary id, so only these two events count.
  sessionIds: (stdout) =>
    parseLines(stdout).flatMap(({ type, subtype, session_id: id }) =>
      (type === 'result' || subtype === 'init') && typeof id === 'string' ? id : [],
    ),
};
