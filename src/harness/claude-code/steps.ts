import type { Call } from '../../core/script.js';
import type { ToolCall } from '../../protocol/request.js';
import type { CallContext } from '../harness.js';

export function spellCall(call: Call, { locate }: CallContext): ToolCall {
  if ('tool' in call) return { name: call.tool, input: call.input };
  if ('skill' in call) return { name: 'Skill', input: { skill: call.skill } };
  if ('bash' in call) return { name: 'Bash', input: { command: call.bash } };
  if ('read' in call) return { name: 'Read', input: { file_path: locate(call.read) } };
  return { name: 'Write', input: { file_path: locate(call.write), content: call.text } };
}
