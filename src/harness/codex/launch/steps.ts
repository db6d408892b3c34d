import path from 'node:path';
import type { AgentCall, PlainCall } from '../../../core/script.js';
import { answeredCalls, type ModelRequest, type ToolCall, toolNames, userTexts } from '../../../protocol/request.js';
import { sha256 } from '../../../support/json.js';
import { shellQuote } from '../../../support/text.js';
import type { CallContext } from '../../harness.js';
import { skillsIn } from '../read/listing.js';
import { scriptFor, scriptTool } from './code-mode.js';

export function spellCall(call: PlainCall, { locate, request }: CallContext): ToolCall {
  const offered = toolNames(request);
  const shell = (cmd: string) =>
    offered.includes('shell_command') && !offered.includes('exec_command')
      ? callOrScript({ name: 'shell_command', input: { command: cmd } }, request)
      : callOrScript({ name: 'exec_command', input: { cmd, yield_time_ms: 30_000 } }, request);
  if ('tool' in call) return callOrScript({ name: call.tool, input: call.input }, request);
  if ('bash' in call) return shell(call.bash);
  if ('read' in call) return shell(`cat ${shellQuote(locate(call.read))}`);
  if ('write' in call) {
    const file = locate(call.write);
    if (offered.includes('apply_patch'))
      return callOrScript({ name: 'apply_patch', input: { input: patchFor(file, call.text) } }, request);
    const folder = shellQuote(path.dirname(file));
    return shell(`mkdir -p ${folder} && printf %s ${shellQuote(call.text)} > ${shellQuote(file)}`);
  }

  const file = skillsIn(request)?.find(({ name }) => name === call.skill)?.file;
  // There is no file to read, so the call is of a tool that doesn't exist, which Codex refuses.
  if (file === undefined) return { name: 'unlisted-skill', input: { name: call.skill } };
  return shell(`cat ${shellQuote(file)}`);
}

/** In code mode, a tool that isn't offered by itself is called from a script. */
function callOrScript(call: ToolCall, { tools }: ModelRequest): ToolCall {
  const { name, input } = call;
  const direct = tools.filter((tool) => !('isInner' in tool)).map((tool) => tool.name);
  if (direct.includes(name) || !direct.includes(scriptTool)) return call;
  return scriptFor(name, name === 'apply_patch' ? (input.input ?? input) : input, name === 'exec_command');
}

function patchFor(file: string, text: string): string {
  const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
  return ['*** Begin Patch', `*** Add File: ${file}`, ...lines.map((line) => `+${line}`), '*** End Patch'].join('\n');
}

// Codex has two sets of tools for subagents. The older knows a subagent by an id, and the newer by a task's name.

const longestWaitMs = 3_600_000;

/** The tool's namespace depends on the release and the model. */
const toolNamed = (name: string, request: ModelRequest): string =>
  toolNames(request).find((offered) => offered === name || offered.endsWith(`__${name}`)) ?? `multi_agent_v1__${name}`;

export function spellAgent({ agent, type }: AgentCall, { request }: CallContext): ToolCall {
  const name = toolNamed('spawn_agent', request);
  const input = { message: agent, ...(type !== undefined && { agent_type: type }) };
  const takesTask = request.tools.some((tool) => tool.name === name && tool.json().includes('task_name'));
  if (!takesTask) return callOrScript({ name, input }, request);
  const task = `task_${sha256(`${request.messages.length} ${type} ${agent}`).slice(0, 8)}`;
  return callOrScript({ name, input: { ...input, task_name: task, fork_turns: 'none' } }, request);
}

export function waitForAgents(callIds: string[], request: ModelRequest): ToolCall | undefined {
  const calls = answeredCalls(request.messages);
  const results = calls.filter(({ id }) => callIds.includes(id)).map(({ result }) => result);
  const valuesOf = (key: string) => results.flatMap((text) => new RegExp(`"${key}":"([^"]+)"`).exec(text)?.[1] ?? []);
  const wait = (input: ToolCall['input']) =>
    callOrScript({ name: toolNamed('wait_agent', request), input: { ...input, timeout_ms: longestWaitMs } }, request);

  const unawaited = valuesOf('agent_id').find((id) => calls.every(({ input }) => !JSON.stringify(input).includes(id)));
  if (unawaited) return wait({ targets: [unawaited] });
  const heard = userTexts(request.messages);
  const hasReported = (task: string) => heard.some((text) => text.includes(`Sender: ${task}\n`));
  return valuesOf('task_name').every(hasReported) ? undefined : wait({});
}
