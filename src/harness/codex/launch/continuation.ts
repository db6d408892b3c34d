import { parseLines } from '../../../support/json.js';
import type { Continuation } from '../../harness.js';
import { userConfig } from '../config/files.js';
import { resume } from './command.js';
import { readConfig, writeConfig } from './configure.js';

export const continuation: Continuation = {
  argumentsFor: resume,
  sessionIds: (stdout) =>
    parseLines(stdout).flatMap(({ type, thread_id: id }) => (type === 'thread.started' ? String(id) : [])),
  changeSettings({ row, files }, change) {
    const file = userConfig(row, files.root);
    writeConfig(files, file, change(readConfig(files, file)));
  },
};
