import type { Row } from '../../core/row.js';
import { type Call, callsIn, type Turn } from '../../core/script.js';
import { abridge } from './values.js';

/** A call of one of a row's scripts. */
export interface ScriptedCall {
  /** Who makes the call, unless that is the last session's main thread: `SUB`, `earlier 1` or `earlier 1, SUB`. */
  owner?: string;
  name: string;
  step: Call;
  /** The fact that holds its outcome. */
  fact: string;
  /** The call's name in a `reachedBy` fact. */
  place: string;
}

/** Lists a row's calls session by session: the main thread's, and then each child's. */
export const scriptedCalls = (row: Row): ScriptedCall[] => [
  ...(row.earlier ?? []).flatMap((entry, index) =>
    callsOfSession(entry, `earlier.${index + 1}.`, [`earlier ${index + 1}`]),
  ),
  ...callsOfSession(row, '', []),
];

const callsOfSession = ({ script, children }: Pick<Row, 'script' | 'children'>, prefix: string, owners: string[]) => [
  ...callsOf(script, prefix, owners),
  ...Object.entries(children).flatMap(([child, turns]) =>
    callsOf(turns, `${prefix}child.${child}.`, [...owners, child]),
  ),
];

const callsOf = (script: Turn[], prefix: string, owners: string[]): ScriptedCall[] =>
  callsIn(script).map(({ name, place, step }) => ({
    owner: owners.join(', ') || undefined,
    name,
    step,
    fact: `${prefix}step.${name}`,
    place: `${prefix}call.${place}`,
  }));

export function describeCall(call: Call): string {
  if ('bash' in call) return `bash: ${abridge(call.bash.replace(/\s+/g, ' '), 60)}`;
  if ('read' in call) return `read: ${call.read}`;
  if ('write' in call) return `write: ${call.write}`;
  if ('agent' in call) return `agent: ${abridge(call.agent.replace(/\s+/g, ' '), 60)}`;
  if ('skill' in call) return `skill: ${call.skill}`;
  const [first] = Object.values(call.input).filter((value) => typeof value === 'string');
  return first === undefined ? call.tool : `${call.tool}: ${abridge(first.replace(/\s+/g, ' '), 60)}`;
}
