import type { Evidence } from '../../../facts/session.js';
import { matchesIn, readLogMessages } from '../read/debug-log.js';

/** What Claude Code said in its log or on stderr. Each message is taken by one reader, so that it is reported once. */
export interface Notices {
  /** Finds the messages that fit, at any level, without taking them. */
  find(pattern: RegExp): RegExpExecArray[];
  /** Takes the messages that fit, at any level. */
  take(pattern: RegExp): RegExpExecArray[];
  /** The warnings, errors and lines of stderr that no reader took. */
  rest(): string[];
}

export function noticesOf({ log, ended }: Evidence): Notices {
  const logged = readLogMessages(log ?? '');
  const stderr = ended.stderr.split(/\r?\n/);
  const all = new Set([...logged.map(({ text }) => text), ...stderr]);
  const loud = new Set([...logged.flatMap(({ level, text }) => (/^(WARN|ERROR)$/.test(level) ? text : [])), ...stderr]);
  const find = (pattern: RegExp) => matchesIn(all, pattern);
  return {
    find,
    take(pattern) {
      const matches = find(pattern);
      for (const { input } of matches) all.delete(input);
      return matches;
    },
    rest: () => [...loud].filter((text) => all.has(text)),
  };
}

export const firstLine = (text: string): string => text.trim().split('\n')[0] ?? '';
