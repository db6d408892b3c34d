import path from 'node:path';
import type { AgentCall, PlainCall } from '../../../core/script.js';
import type { ToolCall } from '../../../protocol/request.js';
import { attempt } from '../../../support/errors.js';
import { isInside, placeUnder, statOf } from '../../../support/files.js';
import type { CallContext } from '../../harness.js';

export function spellCall(call: PlainCall, context: CallContext): ToolCall {
  if ('tool' in call) return { name: call.tool, input: call.input };
  // Left alone, Copilot hands back a command that still runs after a few seconds.
  if ('bash' in call) return { name: 'bash', input: { command: call.bash, description: 'Run it', initial_wait: 600 } };
  if ('read' in call) return { name: 'view', input: { path: context.locate(call.read) } };
  if ('write' in call) return spellWrite(context.locate(call.write), call.text, context);
  return { name: 'skill', input: { skill: call.skill } };
}

/** `create` neither replaces a file nor makes its folder. So a file is edited whole, and probe makes the folder. */
function spellWrite(file: string, text: string, { files }: CallContext): ToolCall {
  if (files && isInside(files.root, file)) {
    const old = files.read(file);
    if (old !== undefined) return { name: 'edit', input: { path: file, old_str: old, new_str: text } };
    // If the path leads through a file or out of the cell, the call's own result says that the folder is missing.
    if (!statOf(path.dirname(file))) attempt(() => placeUnder(files.root, file));
  }
  return { name: 'create', input: { path: file, file_text: text } };
}

export const spellAgent = ({ agent, type = 'general-purpose' }: AgentCall): ToolCall => ({
  name: 'task',
  input: { description: 'Do the task', prompt: agent, name: 'child', agent_type: type, mode: 'sync' },
});
