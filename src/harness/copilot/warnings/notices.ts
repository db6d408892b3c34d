import path from 'node:path';
import { type Warning, type WarningCode, warning } from '../../../core/codes.js';
import { clip } from '../../../support/text.js';
import { dataOf, type SessionEvent } from '../read/events.js';

/** A warning in Copilot's words, after a sentence of probe's that says what they are about. */
export function quoting(code: WarningCode, about: string, words: string, place: Partial<Warning> = {}): Warning {
  const said = clip(words.replace(/\s+/g, ' '), 400);
  return { ...warning(code, `${about}: ${said.replace(/\.$/, '')}.`), said, ...place };
}

const droppedLines = [
  /Invalid hook configuration in (.+?\.json): (.+)/g,
  /Repository settings file '(.+?)' could not be loaded: (.+?)(?:"\})?$/gm,
  /Invalid workspace MCP config at (.+?\.json): (.+)/g,
  /Ignoring invalid MCP configuration file \{"config_path":"(.+?)","error":"(.+?)","/g,
];

/** The files that the log says were left out whole, each once. */
export function findDroppedFiles(log: string): Warning[] {
  const causes = new Map(
    droppedLines.flatMap((pattern) => [...log.matchAll(pattern)].map(([, file = '', said = '']) => [file, said])),
  );
  return [...causes].map(([file, said]) => {
    const line = Number(/ at line (\d+) column/.exec(said)?.[1]);
    return quoting('settings-dropped', `Copilot CLI ignores all of ${file}`, said, { file, ...(line > 0 && { line }) });
  });
}

/** What Copilot printed as warnings. The one about a model that it doesn't know is about counting tokens. */
export const findNotices = (events: SessionEvent[]): Warning[] =>
  dataOf(events, 'session.warning')
    .filter(({ warningType }) => !/^(unknown_token_count_multiplier|mcp)$/.test(String(warningType)))
    .map(({ message }) => quoting('harness-warning', 'Copilot CLI said', String(message)));

/** Only the log always has these: the event that tells of them may come before Copilot starts to print. */
export const findRefusedAgents = (log: string, cwd: string, home: string): Warning[] =>
  [...log.matchAll(/\[ERROR\] (.+?\.md): (custom agent markdown frontmatter .+)/g)].map(
    ([, written = '', said = '']) => {
      const file = path.resolve(written.startsWith('agents/') ? home : cwd, written);
      return quoting('front-matter-invalid', `Copilot CLI did not load the agent ${file}`, said, { file });
    },
  );
