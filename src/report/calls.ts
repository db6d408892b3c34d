import type { Row } from '../core/row.js';
import { type Call, callsIn, type Turn } from '../core/script.js';
import { abridge } from './values.js';

/** A call of the row's script or of a child's. */
export interface ScriptedCall {
  /** The brief marker, if a child makes it. */
  child?: string;
  name: string;
  step: Call;
  /** The fact that holds its outcome. */
  fact: string;
  /** What `reachedBy` calls it. */
  place: string;
}

/** The main thread's calls, and then each child's. */
export const scriptedCalls = ({ script, children }: Row): ScriptedCall[] => [
  ...callsOf(script),
  ...Object.entries(children).flatMap(([child, turns]) => callsOf(turns, child)),
];

function callsOf(script: Turn[], child?: string): ScriptedCall[] {
  const prefix = child === undefined ? '' : `child.${child}.`;
  return callsIn(script).map(({ name, place, step }) => ({
    child,
    name,
    step,
    fact: `${prefix}step.${name}`,
    place: `${prefix}call.${place}`,
  }));
}

export function describeCall(call: Call): string {
  if ('bash' in call) return `bash: ${abridge(call.bash.replace(/\s+/g, ' '), 60)}`;
  if ('read' in call) return `read: ${call.read}`;
  if ('write' in call) return `write: ${call.write}`;
  if ('agent' in call) return `agent: ${abridge(call.agent.replace(/\s+/g, ' '), 60)}`;
  if ('skill' in call) return `skill: ${call.skill}`;
  const [first] = Object.values(call.input).filter((value) => typeof value === 'string');
  return first === undefined ? call.tool : `${call.tool}: ${abridge(first.replace(/\s+/g, ' '), 60)}`;
}
