import path from 'node:path';
import { systemText, textsIn } from '../protocol/request.js';
import { withRegex } from '../support/regex.js';
import { type Derived, notRecorded, unsupported } from './definition.js';
import type { Evidence } from './session.js';

const readers: Record<string, (evidence: Evidence) => string | typeof unsupported> = {
  log: ({ log }) => log ?? unsupported,
  stdout: ({ ended }) => ended.stdout,
  stderr: ({ ended }) => ended.stderr,
  request: ({ main }) =>
    main
      .slice(-1)
      .flatMap((request) => [systemText(request), ...textsIn(request.messages), request.otherFields()])
      .join('\n'),
  headers: ({ main }) =>
    Object.entries(main.at(-1)?.exchange.headers ?? {})
      .flatMap(([name, values = []]) => [values].flat().map((value) => `${name}: ${value}`))
      .join('\n'),
};

/** What `from` can name besides a file. */
export const streams = Object.keys(readers);

/** The matches of one of the row's `extract` entries. */
export function extract(evidence: Evidence, name: string): Derived {
  const { from = '', match = '' } = evidence.row.extract[name] ?? {};
  const text = streams.includes(from) ? readers[from]?.(evidence) : evidence.files[path.resolve(evidence.root, from)];
  if (text === undefined) return notRecorded;
  if (text === unsupported) return text;
  const lines = text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : [];
  const matches = withRegex(match, 'g', (regex) => lines.flatMap((line) => [...line.matchAll(regex)]));
  // A pattern like `.*` also matches the empty text at a line's end, which nobody means.
  return matches.filter(([whole]) => whole !== '').flatMap((groups) => groups[groups.length > 1 ? 1 : 0] ?? []);
}
