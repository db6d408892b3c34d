import path from 'node:path';
import { type Warning, type WarningCode, warning } from '../../../core/codes.js';
import { clip } from '../../../support/text.js';
import { dataOf, type SessionEvent } from '../read/events.js';
import { droppedFilesIn } from '../read/recorded-config.js';

/** Makes a warning that quotes Copilot's `words`, after `about` has said what they concern. */
export function quoteAsWarning(code: WarningCode, about: string, words: string, place: Partial<Warning> = {}): Warning {
  const said = clip(words.replace(/\s+/g, ' '), 400);
  return { ...warning(code, `${about}: ${said.replace(/\.$/, '')}.`), said, ...place };
}

export const findDroppedFiles = (log: string): Warning[] =>
  [...droppedFilesIn(log)].map(([file, said]) => {
    const line = Number(/ at line (\d+) column/.exec(said)?.[1]);
    return quoteAsWarning('settings-dropped', `Copilot CLI ignores all of ${file}`, said, {
      file,
      ...(line > 0 && { line }),
    });
  });

/** The warnings that Copilot printed, except those about counting tokens and about servers, which have their own code. */
export const findNotices = (events: SessionEvent[]): Warning[] =>
  dataOf(events, 'session.warning')
    .filter(({ warningType }) => !/^(unknown_token_count_multiplier|mcp)$/.test(String(warningType)))
    .map(({ message }) => quoteAsWarning('harness-warning', 'Copilot CLI said', String(message)));

/** Refused agents are read from the log, because their event may come before Copilot starts to print. */
export const findRefusedAgents = (log: string, cwd: string, home: string): Warning[] =>
  [...log.matchAll(/\[ERROR\] (.+?\.md): (custom agent markdown frontmatter .+)/g)].map(
    ([, written = '', said = '']) => {
      const file = path.resolve(written.startsWith('agents/') ? home : cwd, written);
      return quoteAsWarning('front-matter-invalid', `Copilot CLI did not load the agent ${file}`, said, { file });
    },
  );
