import { type SessionError, type Warning, warning } from '../core/codes.js';
import { blankRow, type Row } from '../core/row.js';
import type { JudgedCall } from '../facts/session.js';
import type { Harness } from '../harness/harness.js';
import { type ReadSession, readMainThread, readRecording } from './read.js';
import { makePathRewriter } from './rewrites.js';

/** Makes the row of a sweep's own session, which calls these skills in one turn. */
export const sweepRow = (row: Row, names: string[]): Row => ({
  ...row,
  prompt: blankRow.prompt,
  script: names.length > 0 ? [names.map((skill) => ({ skill }))] : [],
  children: {},
  extract: {},
  markers: [],
});

/** Reads what became of the calls of a row's sweep, if it has one. */
export function readSweep(
  harness: Harness,
  row: Row,
  { evidence, reading }: ReadSession,
): { calls?: JudgedCall[]; warnings: Warning[]; error?: SessionError } {
  if (!row.sweep) return { warnings: [] };
  if (!evidence.sweep)
    return {
      warnings: [warning('sweep-incomplete', `${harness.title} has no skill call, so sweep observes nothing.`)],
    };

  const { names, recording } = evidence.sweep;
  const session = readRecording(harness, sweepRow(row, names), recording);
  const calls = readMainThread(session).calls;
  const unanswered = names.length - calls.length;
  const cause =
    session.error?.message ?? (unanswered > 0 && `${unanswered} of its ${names.length} calls got no answer.`);
  if (cause) {
    const message = `The sweep could not be made. ${makePathRewriter(recording)(cause)}`;
    return { warnings: [], error: { code: 'sweep-failed', message } };
  }
  const warnings = reading.inventory.dormant.map((name) =>
    warning(
      'sweep-incomplete',
      `The sweep can't reach the skill ${name}: it loads only once a session touches certain files.`,
    ),
  );
  return { calls, warnings };
}
