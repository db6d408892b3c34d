import { type Warning, warning } from '../core/codes.js';
import type { Recording } from '../core/recording.js';
import type { Row } from '../core/row.js';
import { type ContextPart, measure } from '../facts/context.js';
import type { Session, Thread } from '../facts/session.js';
import type { Harness } from '../harness/harness.js';
import { mapStrings } from '../support/json.js';
import { readRecording } from './read.js';
import { makePathRewriter, volatileRemoverOf } from './rewrites.js';

export function findContextWarnings(threads: Thread[], contextOf: Session['contextOf']): Warning[] {
  const firsts = threads.map(({ first }) => contextOf(first));
  const lasts = threads.map(({ last }) => contextOf(last));
  const messages = [
    firsts.some(({ deferred }) => deferred === null) &&
      "A tool search is offered, but its list of tools can't be read, so tools.deferred and tools.available are null.",
    [...firsts, ...lasts].some(({ memory }) => memory === null) &&
      "An instruction file's text is in a request under no heading that probe knows, so the memory facts of that request are null.",
    threads.some(({ first, last }) => contextOf(first).skills && !contextOf(last).skills) &&
      "A skill listing in the last request can't be read, so skills.finally is null.",
  ];
  return messages.flatMap((message) => (message ? warning('source-missing', message) : []));
}

/** Measures each piece of the first main request, if there was one. The `context.bytes` facts are sums of these. */
export function contextParts(harness: Harness, row: Row, recording: Recording): ContextPart[] {
  const { evidence } = readRecording(harness, row, recording);
  const [first] = evidence.main;
  const withoutPaths = makePathRewriter(recording);
  const pieces = mapStrings(first ? harness.reader.readContext(first, evidence).pieces : [], withoutPaths);
  return measure(pieces, volatileRemoverOf(harness));
}
