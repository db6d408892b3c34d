import type { PlainCall } from '../../../core/script.js';
import { systemText, type ToolCall, toolNames } from '../../../protocol/request.js';
import { shellQuote } from '../../../support/text.js';
import type { CallContext } from '../../harness.js';
import { readListing } from '../read/listing.js';

export function spellCall(call: PlainCall, { locate, request }: CallContext): ToolCall {
  if ('tool' in call) return { name: call.tool, input: call.input };
  if ('bash' in call) return { name: 'bash', input: { command: call.bash } };
  if ('read' in call) return { name: 'read', input: { path: locate(call.read) } };
  if ('write' in call) return { name: 'write', input: { path: locate(call.write), content: call.text } };

  const path = readListing(systemText(request))?.find(({ name }) => name === call.skill)?.location;
  // There is no file to read, so the call is of a tool that doesn't exist, which pi refuses.
  if (path === undefined) return { name: 'unlisted-skill', input: { name: call.skill } };
  if (toolNames(request).includes('read')) return { name: 'read', input: { path } };
  return { name: 'bash', input: { command: `cat ${shellQuote(path)}` } };
}
