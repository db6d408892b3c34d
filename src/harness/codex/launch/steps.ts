import path from 'node:path';
import type { PlainCall } from '../../../core/script.js';
import { type ModelRequest, type ToolCall, toolNames } from '../../../protocol/request.js';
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
export function callOrScript(call: ToolCall, { tools }: ModelRequest): ToolCall {
  const { name, input } = call;
  const direct = tools.filter((tool) => !('isInner' in tool)).map((tool) => tool.name);
  if (direct.includes(name) || !direct.includes(scriptTool)) return call;
  return scriptFor(name, name === 'apply_patch' ? (input.input ?? input) : input, name === 'exec_command');
}

function patchFor(file: string, text: string): string {
  const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
  return ['*** Begin Patch', `*** Add File: ${file}`, ...lines.map((line) => `+${line}`), '*** End Patch'].join('\n');
}
