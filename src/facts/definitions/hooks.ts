import { type FactGroup, given, unsupported } from '../definition.js';
import { type HookRun, hasBlocked, type Session } from '../session.js';

const ofHooks = { ...given, type: 'list', followsModel: true } as const;

export const hookFacts: FactGroup = {
  title: 'Hooks and compaction',
  definitions: [
    {
      ...ofHooks,
      name: 'hooks.fired',
      wording: { noun: 'hook', verb: 'fires' },
      doc: 'One entry for each run of a hook, as the harness names it: its event, and what it matched',
      derive: (session) => (session.reading.hooks?.some((run) => run.isUncertain) ? null : namesOf(session)),
    },
    {
      ...ofHooks,
      name: 'hooks.blocked',
      doc: 'Those of them that stopped something. Feedback after a call stops nothing',
      derive: (session) => namesOf(session, hasBlocked),
    },
    {
      ...ofHooks,
      revision: 2,
      name: 'hooks.failed',
      doc: 'Those that broke or timed out. One that its shell cannot parse ends with the status that blocks, so it can be in `hooks.blocked` too. A background hook is never among them, since it may outlast the session',
      derive: (session) => namesOf(session, ({ outcome }) => outcome === 'failed'),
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

function namesOf({ reading: { hooks } }: Session, fits: (run: HookRun) => boolean = () => true) {
  if (hooks === undefined) return unsupported;
  return hooks?.filter(fits).map(({ name }) => name) ?? null;
}
