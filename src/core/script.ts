import { type JsonObject, mapValues } from '../support/json.js';
import type { Matcher } from './fact.js';

/** Starts a subagent with this brief. `type` names one that the harness or the configuration defines. */
export type AgentCall = { agent: string; type?: string };

/** A call of a tool by its name, or one that each harness spells in its own way. */
export type PlainCall =
  | { tool: string; input: JsonObject }
  | { skill: string }
  | { bash: string }
  | { read: string }
  | { write: string; text: string };

export type Call = PlainCall | AgentCall;

/** `expect` is moved to the row's expectations as the row is resolved. */
type CallStep = Call & { id?: string; expect?: Matcher };
export type Step = CallStep | { say: string } | { error: number } | { tokens: number } | { meanwhile: string };
export type Turn = Step[];

/** A session's own script, and each child's by its brief marker. */
interface Scripts {
  script: Turn[];
  children: Record<string, Turn[]>;
}

export const isCall = (step: Step): step is CallStep =>
  !('say' in step || 'error' in step || 'tokens' in step || 'meanwhile' in step);

/** A script's calls in order. Each is named by its id, or else by its place among them, from 1. */
export const callsIn = (script: Turn[]): { name: string; place: number; step: CallStep }[] =>
  script
    .flat()
    .filter(isCall)
    .map((step, index) => ({ name: step.id ?? String(index + 1), place: index + 1, step }));

const withoutKeys = (script: Turn[], keys: ('id' | 'expect')[]): Turn[] =>
  script.map((turn) =>
    turn.map((step) => {
      if (!isCall(step)) return step;
      const copy = { ...step };
      for (const key of keys) delete copy[key];
      return copy;
    }),
  );

/** Lists a session's scripts. Each key is what comes before `step.` in the facts of that script's calls. */
export const scriptsOf = ({ script, children = {} }: Partial<Scripts>, prefix = ''): Record<string, Turn[]> => ({
  ...(script && { [prefix]: script }),
  ...Object.fromEntries(Object.entries(children).map(([marker, turns]) => [`${prefix}child.${marker}.`, turns])),
});

/** The calls of a session's own script, or of one child's. */
export const callsOfThread = ({ script, children }: Scripts, child?: string) =>
  callsIn(child === undefined ? script : (children[child] ?? []));

/** The calls of a session's own script, and then of its children's. */
export const callsOfSession = (session: Scripts) => Object.values(scriptsOf(session)).flatMap(callsIn);

/** Removes these keys from every call in a session's scripts. */
export const withoutCallKeys = <T extends Scripts>(session: T, keys: ('id' | 'expect')[]): T => ({
  ...session,
  script: withoutKeys(session.script, keys),
  children: mapValues(session.children, (turns) => withoutKeys(turns, keys)),
});
