import type { Facts } from '../core/fact.js';
import type { Evidence } from '../harness/harness.js';
import { mainThread } from '../model/server.js';
import { messagesOf, textOf, textsIn } from '../protocol/request.js';
import { withRegex } from '../support/regex.js';

/** What `from` can name besides a file. */
export const streams = ['log', 'stdout', 'stderr', 'request'];

/** The `extract.<name>` facts. */
export function extractFacts(evidence: Evidence): Facts {
  return Object.fromEntries(
    Object.entries(evidence.row.extract).map(([name, { from, match }]) => {
      const text = sourceText(from, evidence);
      const lines = text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
      const matches = withRegex(match, 'g', (regex) => lines.flatMap((line) => [...line.matchAll(regex)]));
      // A pattern like `.*` also matches the nothing at a line's end, which is no finding.
      const found = matches
        .filter(([whole]) => whole !== '')
        .flatMap((groups) => groups[groups.length > 1 ? 1 : 0] ?? []);
      return [`extract.${name}`, found];
    }),
  );
}

function sourceText(from: string, { log, ended, exchanges, files }: Evidence): string {
  if (from === 'log') return log;
  if (from === 'stdout' || from === 'stderr') return ended[from];
  if (from !== 'request') return files.read(from) ?? '';
  const body = mainThread(exchanges).at(-1)?.body ?? {};
  const { system, messages: _messages, ...rest } = body;
  return [textOf(system), ...textsIn(messagesOf(body)), JSON.stringify(rest)].join('\n');
}
