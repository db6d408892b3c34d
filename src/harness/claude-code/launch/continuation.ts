import { parseLines } from '../../../support/json.js';
import type { Continuation } from '../../harness.js';

/** A row may say itself how to continue. */
const continuing = /^(--continue|--resume(=.*)?|-c|-r)$/s;

export const continuation: Continuation = {
  argumentsFor: (args) => (args.some((arg) => continuing.test(arg)) ? args : ['--continue', ...args]),
  // The hooks of a session that is being continued can report under a passing id.
  sessionIds: (stdout) =>
    parseLines(stdout).flatMap(({ type, subtype, session_id: id }) =>
      (type === 'result' || subtype === 'init') && typeof id === 'string' ? id : [],
    ),
};
