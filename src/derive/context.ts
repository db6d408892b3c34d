import { type Warning, warning } from '../core/codes.js';
import type { Recording } from '../core/recording.js';
import type { Row } from '../core/row.js';
import { type ContextPart, measure, type RequestContext } from '../facts/context.js';
import type { Evidence, Session, Thread } from '../facts/session.js';
import type { Harness } from '../harness/harness.js';
import type { ModelRequest } from '../protocol/request.js';
import { mapStrings } from '../support/json.js';
import { readRecording } from './read.js';
import { pathRewriter, volatileRemover } from './rewrites.js';

/** Takes each request apart once, however many facts ask. */
export function contextReader(harness: Harness, evidence: Evidence): Session['contextOf'] {
  const known = new Map<ModelRequest, RequestContext>();
  return (request) => {
    const context = known.get(request) ?? harness.reader.readContext(request, evidence);
    known.set(request, context);
    return context;
  };
}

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

/** The first main request's bytes, item by item: what the `context.bytes` facts sum. Empty if there was no request. */
export function contextParts(harness: Harness, row: Row, recording: Recording): ContextPart[] {
  const { evidence } = readRecording(harness, row, recording);
  const [first] = evidence.main;
  const withoutPaths = pathRewriter(recording);
  const pieces = mapStrings(first ? harness.reader.readContext(first, evidence).pieces : [], withoutPaths);
  return measure(pieces, volatileRemover(harness));
}
