import { type ModelRequest, systemText, textsIn, toolNames } from '../../protocol/request.js';
import { sha256 } from '../../support/json.js';
import { type FactGroup, given, prose } from '../definition.js';
import type { Session } from '../session.js';

const ofRequest = { ...given, needsRequest: true } as const;
const proseOfRequest = { ...prose, needsRequest: true } as const;

export const requestFacts: FactGroup = {
  title: 'From the requests',
  notes: `"Offered" is read from the first main request, never from the harness's own summary, which differs from it.`,
  definitions: [
    {
      ...ofRequest,
      name: 'model',
      wording: { noun: 'model' },
      type: 'text',
      doc: 'The model id in the first request. Aliases move between versions',
      perThread: true,
      derive: ({ thread }) => thread.first.model,
    },
    {
      ...ofRequest,
      name: 'model.finally',
      explainedBy: ['model'],
      type: 'text',
      doc: 'The model id in the last request, which a fallback or a skill can change',
      perThread: true,
      followsModel: true,
      derive: ({ thread }) => thread.last.model,
    },
    {
      ...ofRequest,
      name: 'tools.offered',
      wording: { noun: 'tool', verb: 'offers' },
      type: 'list',
      doc: 'Tool names in the first request, without placeholder entries',
      perThread: true,
      derive: (session) => toolsIn(session.thread.first, session),
    },
    {
      ...ofRequest,
      name: 'tools.finally',
      explainedBy: ['tools.offered'],
      type: 'list',
      doc: 'The same in the last request',
      perThread: true,
      followsModel: true,
      derive: (session) => toolsIn(session.thread.last, session),
    },
    {
      ...ofRequest,
      revision: 2,
      name: 'skills.offered',
      wording: { noun: 'skill', verb: 'offers' },
      type: 'list',
      doc: "Names in the first request's skill listings, of which a continued session can have several. `[]` with no listing; `null` and a warning if one was sent that can't be read",
      derive: ({ reading }) => reading.skills?.map(({ name }) => name) ?? null,
    },
    {
      ...ofRequest,
      revision: 2,
      name: 'skills.described',
      explainedBy: ['skills.offered'],
      type: 'list',
      doc: 'Those that kept a description',
      derive: ({ reading }) => reading.skills?.flatMap(({ name, description }) => (description ? name : [])) ?? null,
    },
    {
      ...prose,
      revision: 2,
      name: 'skills.description.<name>',
      explainedBy: ['skills.offered'],
      type: 'text',
      doc: 'That description, from the latest listing that has one',
      deriveMembers: ({ reading }) =>
        Object.fromEntries(
          (reading.skills ?? []).flatMap(({ name, description }) => (description ? [[name, description]] : [])),
        ),
    },
    {
      ...given,
      name: 'instructions.bytes',
      type: 'number',
      doc: 'The size of the rendered `instructions`',
      derive: (session) => ofInstructions(session, (text) => Buffer.byteLength(session.withoutPaths(text))),
    },
    {
      ...given,
      name: 'instructions.sha256',
      type: 'text',
      doc: 'Their digest',
      derive: (session) => ofInstructions(session, (text) => sha256(session.withoutPaths(text))),
    },
    {
      ...ofRequest,
      name: 'instructions.delivered',
      type: 'boolean',
      doc: 'Whether every main request held that text whole, white space at its ends aside',
      derive: (session) =>
        ofInstructions(session, (text) =>
          session.evidence.main.every((request) =>
            [systemText(request), ...textsIn(request.messages)].some((sent) => sent.includes(text.trim())),
          ),
        ),
    },
    {
      ...proseOfRequest,
      name: 'request.bytes',
      type: 'number',
      doc: 'The size of the first main request, without paths, ids and times',
      derive: ({ thread, withoutPaths, withoutVolatile }) =>
        thread.first.size((text) => withoutVolatile(withoutPaths(text))),
    },
    {
      ...proseOfRequest,
      name: 'request.system',
      type: 'text',
      doc: 'Its system text',
      derive: ({ thread }) => systemText(thread.first),
    },
    {
      ...proseOfRequest,
      name: 'request.betas',
      type: 'list',
      doc: 'The names in its beta header',
      perThread: true,
      derive: ({ thread }) => thread.first.betas,
    },
    {
      ...proseOfRequest,
      name: 'request.effort',
      type: 'text',
      doc: 'The effort that it asks for; `null` if it names none',
      perThread: true,
      derive: ({ thread }) => thread.first.effort,
    },
    {
      ...proseOfRequest,
      name: 'request.thinking',
      type: 'text',
      doc: 'The type of thinking that it asks for; `null` if it names none',
      perThread: true,
      derive: ({ thread }) => thread.first.thinking,
    },
    {
      ...prose,
      name: 'reply',
      type: 'text',
      doc: 'The final text. It is shown as a quotation and feeds no other fact',
      derive: ({ reading }) => reading.reply,
    },
  ],
};

export const toolsIn = (request: ModelRequest, { reading }: Session): string[] =>
  toolNames(request).filter((name) => !reading.placeholderTools.includes(name));

const ofInstructions = <T>({ evidence: { instructions } }: Session, read: (text: string) => T): T | null =>
  instructions === undefined ? null : read(instructions);
