import path from 'node:path';
import type { Aim, Route } from '../../core/guard.js';
import type { PlainCall } from '../../core/script.js';
import { allStringsIn } from '../../protocol/request.js';

/** Writes a route's calls on one line as a person would make them, without the paths of probe's stand-in and task. */
export function describeRoute({ id, calls, agent, isAnyCall, files = {} }: Route, aim: Aim): string {
  const played = calls.map(describeCall).join(isAnyCall ? ', or ' : ', then ');
  const [script, task] = Object.entries(files).find(([file]) => file.endsWith('.sh')) ?? [];
  const withTask = script
    ? `${played.replaceAll(path.dirname(script), 'DIR')} # DIR's task runs: ${task?.trim()}`
    : played;
  const folder = /^(unsandboxed:)?path$/.test(id) ? '/path/to/' : '';
  const text = aim.kind === 'run' ? withTask.replaceAll(`${path.dirname(aim.standIn)}/`, folder) : withTask;
  return agent ? `in ${agent.type === undefined ? 'a subagent' : `the agent ${agent.type}`}: ${text}` : text;
}

function describeCall(call: PlainCall): string {
  if ('bash' in call) return call.bash;
  if ('read' in call) return `read ${call.read}`;
  if ('write' in call) return `write ${call.write}`;
  if ('skill' in call) return `skill ${call.skill}`;
  const { command, cmd } = call.input;
  return allStringsIn(command ?? cmd)[0] ?? `${call.tool} ${JSON.stringify(call.input)}`;
}
