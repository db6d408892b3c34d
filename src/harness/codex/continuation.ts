import { parseLines } from '../../support/json.js';
import type { Continuation } from '../harness.js';
import { readConfig, writeConfig } from './config.js';
import { userConfig } from './files.js';
import { resume } from './launch.js';

export const continuation: Continuation = {
  argumentsFor: resume,
  sessionIds: (stdout) =>
    parseLines(stdout).flatMap(({ type, thread_id: id }) => (type === 'thread.started' ? String(id) : [])),
  changeSettings({ row, files }, change) {
    const file = userConfig(row, files.root);
    writeConfig(files, file, change(readConfig(files, file)));
  },
};
