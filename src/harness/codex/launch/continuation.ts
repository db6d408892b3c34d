import { stringify } from 'smol-toml';
import { parseLines } from '../../../support/json.js';
import type { Continuation } from '../../harness.js';
import { writeInCell } from '../../shared/session/write-config.js';
import { userConfig } from '../config/files.js';
import { readConfig } from './configure.js';

const sessionIds = (stdout: string): string[] =>
  parseLines(stdout).flatMap(({ type, thread_id: id }) => (type === 'thread.started' ? String(id) : []));

export function resume(args: string[], stdout: string): string[] {
  const [thread = '--last'] = sessionIds(stdout);
  return [...args.slice(0, -1), 'resume', thread, '-'];
}

export const continuation: Continuation = {
  argumentsFor: resume,
  sessionIds,
  changeSettings({ row, files }, change) {
    const file = userConfig(row, files.root);
    writeInCell(files, file, stringify(change(readConfig(files, file))));
  },
};
