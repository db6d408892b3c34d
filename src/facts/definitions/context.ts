import type { ModelRequest } from '../../protocol/request.js';
import { sum } from '../../support/json.js';
import { type ContextSource, contextSources, measure } from '../context.js';
import { type Derived, type FactGroup, given, notRecorded, prose, unsupported } from '../definition.js';
import type { Session } from '../session.js';
import { toolsIn } from './requests.js';

const names = { ...given, type: 'list', needsRequest: true, perThread: true } as const;

export const contextFacts: FactGroup = {
  title: 'What the context holds',
  notes:
    "A tool counts as its compact JSON and text as UTF-8, without paths, ids and times. The sources add up to `request.bytes`, less the JSON around them. Where a harness doesn't mark the end of a part, text that probe doesn't know counts with the part before it.",
  definitions: [
    {
      ...names,
      revision: 2,
      name: 'tools.deferred',
      wording: { noun: 'deferred tool', verb: 'offers' },
      explainedBy: ['tools.offered'],
      doc: 'Tools that the first request names for ToolSearch and does not send in full. They can still be called',
      derive({ thread, contextOf }) {
        const { deferred } = contextOf(thread.first);
        return deferred === undefined ? unsupported : deferred;
      },
    },
    {
      ...names,
      revision: 2,
      name: 'tools.available',
      explainedBy: ['tools.offered', 'tools.deferred'],
      doc: 'Those and `tools.offered` together',
      derive(session) {
        const { first } = session.thread;
        const { deferred } = session.contextOf(first);
        if (deferred === undefined) return unsupported;
        return deferred && [...toolsIn(first, session), ...deferred];
      },
    },
    {
      ...names,
      name: 'skills.finally',
      explainedBy: ['skills.offered'],
      doc: 'Names in the skill listings that the last request holds',
      followsModel: true,
      derive: ({ thread, reading, contextOf }) => reading.skills && contextOf(thread.last).skills,
    },
    {
      ...names,
      name: 'memory.loaded',
      wording: { noun: 'instruction file', verb: 'loads' },
      doc: 'Instruction files in the first request, as paths under the root, such as `workspace/docs/style.md`',
      derive: (session) => memoryIn(session.thread.first, session),
    },
    {
      ...names,
      name: 'memory.finally',
      explainedBy: ['memory.loaded'],
      doc: 'The same in the last request, with those that a call brought in',
      followsModel: true,
      derive: (session) => memoryIn(session.thread.last, session),
    },
    ...(Object.keys(contextSources) as ContextSource[]).map((source) => ({
      ...prose,
      revision: 2,
      name: `context.bytes.${source}`,
      type: 'number' as const,
      doc: `Bytes of the first request: ${contextSources[source]}`,
      needsRequest: true as const,
      perThread: true as const,
      derive: (session: Session) => bytesOf(source, session),
    })),
  ],
};

function memoryIn(request: ModelRequest, { contextOf }: Session): Derived {
  const { memory } = contextOf(request);
  return memory === undefined ? notRecorded : memory;
}

function bytesOf(source: ContextSource, session: Session): Derived {
  const { thread, reading, contextOf, withoutPaths, withoutVolatile } = session;
  const { pieces, memory, unmarked } = contextOf(thread.first);
  if (unmarked.includes(source)) return unsupported;
  if (memory === undefined && (source === 'memory' || source === 'other')) return notRecorded;
  if ((source === 'memory' && memory === null) || (source === 'skills' && reading.skills === null)) return null;
  const own = pieces.filter((piece) => piece.source === source);
  return sum(measure(own, (text) => withoutVolatile(withoutPaths(text))).map(({ bytes }) => bytes));
}
