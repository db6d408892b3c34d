import { parseLines } from '../../../support/json.js';
import type { Continuation } from '../../harness.js';
import { settingsFile, updateConfig } from '../config/files.js';

/** A row may say itself how to continue. */
const continuing = /^(--continue|--session|--session-id|--fork|-c)$/;

export const continuation: Continuation = {
  argumentsFor: (args) => (args.some((arg) => continuing.test(arg)) ? args : ['--continue', ...args]),
  sessionIds: (stdout) => parseLines(stdout).flatMap(({ type, id }) => (type === 'session' ? String(id) : [])),
  changeSettings: ({ files }, change) => updateConfig(files, settingsFile, change),
};
