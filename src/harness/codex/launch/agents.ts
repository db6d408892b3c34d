import type { AgentCall } from '../../../core/script.js';
import { answeredCalls, type ModelRequest, type ToolCall, toolNames, userTexts } from '../../../protocol/request.js';
import { sha256 } from '../../../support/json.js';
import type { CallContext } from '../../harness.js';
import { callOrScript } from './steps.js';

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
