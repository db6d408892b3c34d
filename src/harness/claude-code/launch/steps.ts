import type { AgentCall, PlainCall } from '../../../core/script.js';
import type { ToolCall } from '../../../protocol/request.js';
import type { CallContext } from '../../harness.js';

export function spellCall(call: PlainCall, { locate }: CallContext): ToolCall {
  if ('tool' in call) return { name: call.tool, input: call.input };
  if ('skill' in call) return { name: 'Skill', input: { skill: call.skill } };
  if ('bash' in call) return { name: 'Bash', input: { command: call.bash } };
  if ('read' in call) return { name: 'Read', input: { file_path: locate(call.read) } };
  return { name: 'Write', input: { file_path: locate(call.write), content: call.text } };
}

/** Older releases name the tool Task. Newer ones run a subagent in the background unless they are told not to. */
export function spellAgent({ agent, type = 'general-purpose' }: AgentCall, { request }: CallContext): ToolCall {
  const tool = request.tools.find(({ name }) => name === 'Agent' || name === 'Task');
  const input = { description: 'Follow the brief', prompt: agent, subagent_type: type };
  const hasBackground = tool?.json().includes('"run_in_background":') ?? true;
  return { name: tool?.name ?? 'Agent', input: hasBackground ? { ...input, run_in_background: false } : input };
}
