import type { Evidence } from '../../../facts/session.js';
import { parseMap } from '../../../support/json.js';

/** What Claude Code said in its log or on stderr. Each message is taken by one reader, so that it is reported once. */
export interface Notices {
  /** The messages that fit, at any level, which stay for their own reader. */
  find(pattern: RegExp): RegExpExecArray[];
  /** Takes the messages that fit, at any level. */
  take(pattern: RegExp): RegExpExecArray[];
  /** The warnings, errors and lines of stderr that nobody took. */
  rest(): string[];
}

export function noticesOf({ log, ended }: Evidence): Notices {
  const all = new Set<string>();
  const loud = new Set<string>();
  for (const [, level = '', raw = ''] of (log ?? '').matchAll(/^\d{4}-\S+Z \[([A-Z]+)\] (.*)/gm)) {
    // A message of several lines is logged as a JSON string.
    const text = raw.startsWith('"') ? String(parseMap(`{"text":${raw}}`)?.text ?? raw) : raw;
    all.add(text);
    if (level === 'WARN' || level === 'ERROR') loud.add(text);
  }
  for (const line of ended.stderr.split(/\r?\n/)) {
    all.add(line);
    loud.add(line);
  }
  const find = (pattern: RegExp) => [...all].map((text) => pattern.exec(text)).filter((match) => match !== null);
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
