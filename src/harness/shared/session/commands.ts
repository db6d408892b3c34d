import { earlierRows, type Row } from '../../../core/row.js';
import type { Harness } from '../../harness.js';

/** For each session of a row, the command of each of its processes, as far as they are known before any runs. */
export function plannedCommands({ release, launch, drivers }: Harness, row: Row, version: string): string[][][] {
  const { continuation, resume } = drivers;
  return [...earlierRows(row), row].map((session, index) => {
    const args = launch.argumentsFor(session, version);
    const first = index > 0 && continuation ? continuation.argumentsFor(args, '') : args;
    const later = resume ? session.prompt.slice(1).map(() => resume(args, '')) : [];
    return [first, ...later].map((own) => [release.binary, ...own]);
  });
}
