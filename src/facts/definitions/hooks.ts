import { type FactGroup, given, unsupported } from '../definition.js';
import type { HookRun, Session } from '../session.js';

const ofHooks = { ...given, type: 'list', followsModel: true } as const;

export const hookFacts: FactGroup = {
  title: 'Hooks and compaction',
  definitions: [
    {
      ...ofHooks,
      name: 'hooks.fired',
      wording: { noun: 'hook', verb: 'fires' },
      doc: 'One entry for each run of a hook, as the harness names it: its event, and what it matched',
      derive: (session) => namesOf(session),
    },
    {
      ...ofHooks,
      name: 'hooks.blocked',
      doc: 'Those of them that stopped something. Feedback after a call stops nothing',
      derive: (session) => namesOf(session, 'blocked'),
    },
    {
      ...ofHooks,
      name: 'hooks.failed',
      doc: 'Those that broke or timed out, and stopped nothing. A background hook is never among them, since it may outlast the session',
      derive: (session) => namesOf(session, 'failed'),
    },
    {
      ...given,
      name: 'prompts.blocked',
      type: 'number',
      doc: 'How many prompts a hook stopped. If that leaves no main request the cell is an `error`, unless the row expects this fact',
      derive: ({ reading }) => (reading.promptsBlocked === undefined ? unsupported : reading.promptsBlocked),
    },
    {
      ...given,
      name: 'compactions',
      type: 'number',
      doc: 'How many times the session was compacted',
      followsModel: true,
      derive: ({ reading }) => (reading.compactions === undefined ? unsupported : reading.compactions),
    },
  ],
};

function namesOf({ reading: { hooks } }: Session, outcome?: HookRun['outcome']) {
  if (hooks === undefined) return unsupported;
  return hooks?.filter((run) => outcome === undefined || run.outcome === outcome).map(({ name }) => name) ?? null;
}
